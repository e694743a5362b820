#include "cli/scancel/targets.h"

#include "tests/unit/test.h"

TEST(operand_lists_jobs_tasks_and_steps) {
    AUTO_RECORD(targets) targets = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(targets_add("7,8_3,9_[1-4,6],10_*,11.0,12_[1-9%2]", &targets, &error));
    assert_owned_text(texts_join(targets.jobs, " "), "7 8_3 9_[1-4,6] 10 12_[1-9]");
    assert_owned_text(texts_join(targets.steps, " "), "11.0");
}

static const char *const bad[] = {"", "0", "x", "7,", "7 8", "+7", "7_", "7_x", "7_1-3", "7_[1-", "7.", "7.x", "_3"};

TEST_EACH(bad_id_is_refused, COUNT_OF(bad)) {
    AUTO_RECORD(targets) targets = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!targets_add(bad[_i], &targets, &error));
    assert_contains(error, "Invalid job id");
}
