#include "common/bus/lane.h"

#include <inttypes.h>

#include "tests/unit/controller/dice.h"
#include "tests/unit/test.h"

enum { WINDOW = 4, MESSAGE_COUNT = 300, LONG_TIME_MS = 60000 };

// Two ends, and what is on its way to each.
typedef struct {
    lane_t ends[2];
    parcel_t *wires[2];
    int64_t now_ms;
    int64_t data_sent;
} pair_t;

static void pair_clear(pair_t *pair) {
    for (int end = 0; end < 2; end++) {
        lane_clear(&pair->ends[end]);
        EACH(parcel, pair->wires[end]) {
            parcel_clear(parcel);
        }
        arrfree(pair->wires[end]);
    }
}

#define AUTO_PAIR(name) AUTO(pair_clear) pair_t name = {{{.window = WINDOW}, {.window = WINDOW}}, .now_ms = 1}

static void flush(pair_t *pair, int end) {
    for (parcel_t parcel; lane_next_parcel(&pair->ends[end], pair->now_ms, &parcel);) {
        arrput(pair->wires[!end], parcel_copy(&parcel));
        pair->data_sent += parcel.kind == PARCEL_DATA;
    }
}

static void deliver(pair_t *pair, int end, bool is_lost) {
    if (arrlen(pair->wires[end])) {
        AUTO_RECORD(parcel) parcel = pair->wires[end][0];
        arrdel(pair->wires[end], 0);
        if (!is_lost) {
            lane_hear(&pair->ends[end], &parcel);
        }
    }
}

static void put_number(lane_t *lane, int64_t number) {
    lane_put(lane, bytes_copy(&number, sizeof number));
}

static void run_for_long(pair_t *pair, bool receiver_is_stopped) {
    for (int64_t until_ms = pair->now_ms + LONG_TIME_MS; pair->now_ms < until_ms; pair->now_ms += 50) {
        while (lane_has_room(&pair->ends[0])) {
            put_number(&pair->ends[0], 0);
        }
        for (int end = 0; end < 2 - receiver_is_stopped; end++) {
            deliver(pair, end, false);
            flush(pair, end);
        }
    }
}

TEST_EACH(messages_arrive_once_and_in_order_whatever_is_lost, SEEDS) {
    AUTO_PAIR(pair);
    dice_t dice = dice_new(_i);
    int64_t put = 0;
    int64_t taken = 0;
    for (int turn = 0; taken < MESSAGE_COUNT || !lane_is_settled(&pair.ends[0]); turn++) {
        if (turn > 1000 * MESSAGE_COUNT) {
            ck_abort_msg("stuck after %" PRId64 " messages", taken);
        }
        if (put < MESSAGE_COUNT && lane_has_room(&pair.ends[0])) {
            put_number(&pair.ends[0], put++);
        }
        int end = (int)roll(&dice, 0, 1);
        deliver(&pair, end, one_in(&dice, 2 + _i));
        flush(&pair, end);
        AUTO(bytes_free) bytes_t message = {0};
        if (one_in(&dice, 3) && lane_take(&pair.ends[1], &message) &&
            !bytes_equal(message, (bytes_t){(char *)&(int64_t){taken++}, sizeof taken})) {
            ck_abort_msg("message %" PRId64 " is not the one that was put", taken - 1);
        }
        pair.now_ms += roll(&dice, 0, 20);
    }
    ck_assert_int_eq(arrlen(pair.ends[1].inbox), 0);
}

TEST(reader_that_takes_nothing_is_sent_one_window) {
    AUTO_PAIR(pair);
    run_for_long(&pair, false);
    ck_assert_int_eq(pair.data_sent, WINDOW);
    ck_assert_int_eq(arrlen(pair.ends[1].inbox), WINDOW);
    ck_assert(lane_is_settled(&pair.ends[0]));
}

TEST(peer_that_is_stopped_is_sent_nothing_twice) {
    AUTO_PAIR(pair);
    run_for_long(&pair, true);
    ck_assert_int_eq(pair.data_sent, 1);
    ck_assert_int_lt(arrlen(pair.wires[1]), 2 * LONG_TIME_MS / 1000);
}

TEST(peer_cannot_pass_the_window_or_confirm_what_was_never_put) {
    AUTO_PAIR(pair);
    for (int64_t number = 0; number < (int64_t)2 * WINDOW; number++) {
        lane_hear(&pair.ends[1], &(parcel_t){.kind = PARCEL_DATA, .number = number});
    }
    ck_assert_int_eq(arrlen(pair.ends[1].inbox), WINDOW);
    put_number(&pair.ends[0], 0);
    lane_hear(&pair.ends[0], &(parcel_t){.kind = PARCEL_RECEIPT, .number = 5, .limit = INT64_MAX});
    ck_assert(!lane_is_settled(&pair.ends[0]) && !lane_has_room(&pair.ends[0]));
}
