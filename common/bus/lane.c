// Only the receiver can tell a loss from a peer that is slow or stopped. So silence is met with a probe, which is
// small, and data goes again only when a receipt says that some is missing.
#include "common/bus/lane.h"

enum {
    FIRST_CREDIT = 1,
    WIDEST_WINDOW = 16,
    MESSAGES_TO_ONE_READER = 128,
    FIRST_PROBE_MS = 100,
    LONGEST_PROBE_MS = 1000,
};

static void drop_first(bytes_t **messages, ptrdiff_t count) {
    for (ptrdiff_t index = 0; index < count; index++) {
        bytes_free(&(*messages)[index]);
    }
    if (*messages) {
        arrdeln(*messages, 0, count);
    }
}

void lane_clear(lane_t *lane) {
    drop_first(&lane->outbox, arrlen(lane->outbox));
    drop_first(&lane->inbox, arrlen(lane->inbox));
    arrfree(lane->outbox);
    arrfree(lane->inbox);
}

int64_t lane_window_among(int64_t sender_count) {
    return MAX(MIN(MESSAGES_TO_ONE_READER / MAX(sender_count, 1), WIDEST_WINDOW), FIRST_CREDIT);
}

static int64_t credit_limit(const lane_t *lane) {
    return MAX(lane->limit, FIRST_CREDIT);
}

static int64_t put_count(const lane_t *lane) {
    return lane->confirmed + arrlen(lane->outbox);
}

bool lane_has_room(const lane_t *lane) {
    return put_count(lane) < credit_limit(lane);
}

void lane_put(lane_t *lane, bytes_t message) {
    arrput(lane->outbox, message);
}

bool lane_is_settled(const lane_t *lane) {
    return arrlen(lane->outbox) == 0;
}

bool lane_wants_more(const lane_t *lane) {
    return lane_has_room(lane) || lane_is_settled(lane);
}

bool lane_take(lane_t *lane, bytes_t *message) {
    if (arrlen(lane->inbox) == 0) {
        return false;
    }
    *message = TAKE(lane->inbox[0]);
    drop_first(&lane->inbox, 1);
    lane->owes_receipt = true;
    return true;
}

static void hear_receipt(lane_t *lane, const parcel_t *receipt) {
    if (receipt->number < lane->confirmed || receipt->number > put_count(lane)) {
        return;
    }
    if (receipt->number > lane->confirmed || receipt->limit > lane->limit) {
        lane->probe_time_ms = 0;
    }
    drop_first(&lane->outbox, receipt->number - lane->confirmed);
    lane->confirmed = receipt->number;
    lane->sent = MAX(lane->sent, lane->confirmed);
    lane->limit = MAX(lane->limit, MIN(receipt->limit, lane->confirmed + WIDEST_WINDOW));
    if (receipt->missing && receipt->round == lane->round) { // of an earlier round, it has been sent again already
        lane->round++;
        lane->sent = lane->confirmed;
    }
}

void lane_hear(lane_t *lane, parcel_t *parcel) {
    if (parcel->kind == PARCEL_RECEIPT) {
        hear_receipt(lane, parcel);
        return;
    }
    lane->owes_receipt = true;
    lane->peer_round = parcel->round;
    lane->has_missed = parcel->number > lane->received;
    if (parcel->kind == PARCEL_DATA && parcel->number == lane->received && arrlen(lane->inbox) < lane->window) {
        arrput(lane->inbox, TAKE(parcel->data));
        lane->received++;
    }
}

// A receipt that gives credit can be lost too, so a sender without room keeps asking.
static bool is_probe_due(lane_t *lane, int64_t now_ms) {
    if (lane_is_settled(lane) && lane_has_room(lane)) {
        lane->probe_time_ms = 0;
        return false;
    }
    bool is_due = lane->probe_time_ms && now_ms >= lane->probe_time_ms;
    if (is_due || !lane->probe_time_ms) {
        lane->probe_wait_ms = is_due ? MIN(2 * lane->probe_wait_ms, LONGEST_PROBE_MS) : FIRST_PROBE_MS;
        lane->probe_time_ms = now_ms + lane->probe_wait_ms;
    }
    return is_due;
}

bool lane_next_parcel(lane_t *lane, int64_t now_ms, parcel_t *parcel) {
    if (lane->owes_receipt) {
        lane->owes_receipt = false;
        *parcel = (parcel_t){
            .kind = PARCEL_RECEIPT,
            .number = lane->received,
            .round = lane->peer_round,
            .limit = lane->received - arrlen(lane->inbox) + lane->window,
            .missing = lane->has_missed,
        };
        return true;
    }
    *parcel = (parcel_t){.kind = PARCEL_PROBE, .number = lane->sent, .round = lane->round};
    if (lane->sent < MIN(put_count(lane), credit_limit(lane))) {
        parcel->kind = PARCEL_DATA;
        parcel->data = lane->outbox[lane->sent++ - lane->confirmed];
        return true;
    }
    return is_probe_due(lane, now_ms);
}
