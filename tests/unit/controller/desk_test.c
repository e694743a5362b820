// The sweep of kept answers.
#include "controller/daemon/desk.h"
#include "controller/store/connections.h"
#include "tests/unit/test.h"

enum { ANSWERS = 2500 };

// They expire at 1, 2, and so on.
static desk_t desk_with_answers(void) {
    AUTO_RECORD(recovery) recovery = {0};
    for (int number = 1; number <= ANSWERS; number++) {
        arrput(recovery.answers, ((kept_answer_t){.key = text_format("user/%d", number), .expiry_ms = number}));
    }
    desk_t desk = {0};
    desk_start(&desk, recovery.answers);
    return desk;
}

TEST(expired_answers_go_in_slices_and_leave_the_store_after_the_last) {
    enum { NOW_MS = 2000 };
    AUTO(desk_clear) desk_t desk = desk_with_answers();
    AUTO(batch_clear) batch_t batch = {0};
    int64_t bytes_of_one = desk.parked_bytes / ANSWERS;
    ck_assert(!desk_continue(&desk, NULL, &batch, NOW_MS));
    desk_forget_expired(&desk, NOW_MS);
    ck_assert(desk_continue(&desk, NULL, &batch, NOW_MS));
    ck_assert_int_gt(desk.parked_bytes, (ANSWERS - NOW_MS) * bytes_of_one);
    ck_assert(batch_is_empty(&batch));
    while (desk_continue(&desk, NULL, &batch, NOW_MS)) {
    }
    ck_assert_int_eq(desk.parked_bytes, (ANSWERS - NOW_MS) * bytes_of_one);
    ck_assert_int_eq(arrlen(batch.changes.list), 1);
    ck_assert_int_eq(batch.changes.list[0].parameters.numbers[0], NOW_MS);
}
