#include "cli/show/job.h"
#include "cli/show/node.h"
#include "cli/show/time.h"
#include "cli/show/tres.h"
#include "tests/unit/test.h"

static const struct {
    array_part_t array;
    const char *id;
} job_ids[] = {
    {{0}, "9"},
    {{.job_id = 7, .tasks = "3", .throttle = 2}, "7_3"},
    {{.job_id = 7, .tasks = "1-5,9"}, "7_[1-5,9]"},
    {{.job_id = 7, .tasks = "1-5", .throttle = 2}, "7_[1-5%2]"},
    {{.job_id = 7, .tasks = "0-10:2"}, "7_[0,2,4,6,8,10]"},
    {{.job_id = 7, .tasks = "0-12:3"}, "7_[0,3,6,9,12]"},
    {{.job_id = 7, .tasks = "0-15:3"}, "7_[0-15:3]"},
};

TEST_EACH(job_is_named_as_slurm_names_it, COUNT_OF(job_ids)) {
    assert_owned_text(show_job_id(9, &job_ids[_i].array), job_ids[_i].id);
}

TEST(long_task_list_is_cut_at_the_users_length) {
    array_part_t array = {.job_id = 7, .throttle = 2};
    array.tasks = "1-3,5,7,9,11,13,15,17,19,21,23,25,27,29,31,33,35,37,39,41,43,45,47";
    assert_owned_text(show_array_tasks(&array), "1-3,5,7,9,11,13,15,17,19,21,23,25,27,29,31,33,35,37,39,41,43...%2");
    setenv("SLURM_BITSTR_LEN", "1", true);
    assert_owned_text(show_array_tasks(&array), "...%2");
    setenv("SLURM_BITSTR_LEN", "0", true);
    AUTO_FREE char *whole = show_array_tasks(&array);
    assert_contains(whole, "43,45,47%2");
}

TEST(tres_leaves_out_what_is_zero) {
    assert_owned_text(show_tres((tres_t){8, 4096, 2, 8, NULL}), "cpu=8,mem=4G,node=2,billing=8");
    assert_owned_text(show_tres((tres_t){.cpus = 3}), "cpu=3");
    assert_owned_text(show_tres((tres_t){0}), "");
}

TEST(time_follows_the_users_format) {
    setenv("SLURM_TIME_FORMAT", "%s", true);
    assert_owned_text(show_time(1900000000999, "N/A"), "1900000000");
    assert_owned_text(show_time(0, "N/A"), "N/A");
}

static const struct {
    node_row_t row;
    const char *state;
    const char *word;
    const char *compact;
} node_states[] = {
    {{.responding = true}, "IDLE", "idle", "idle"},
    {{.responding = true, .allocated_cpus = 1}, "MIXED", "mixed", "mix"},
    {{.responding = true, .allocated_cpus = 4}, "ALLOCATED", "allocated", "alloc"},
    {{.responding = true, .completing = true}, "IDLE+COMPLETING", "completing", "comp"},
    {{.responding = true, .node.drain = true}, "IDLE+DRAIN", "drained", "drain"},
    {{.responding = true, .node.drain = true, .allocated_cpus = 1}, "MIXED+DRAIN", "draining", "drng"},
    {{.node.down = true}, "DOWN+NOT_RESPONDING", "down*", "down*"},
    {{.node = {.down = true, .drain = true}}, "DOWN+DRAIN+NOT_RESPONDING", "drained*", "drain*"},
    {{.node.agent.version = "1"}, "IDLE+NOT_RESPONDING", "idle*", "idle*"},
    {{.responding = false}, "UNKNOWN+NOT_RESPONDING", "unknown*", "unk*"},
};

TEST_EACH(node_state_is_worded_as_slurm_words_it, COUNT_OF(node_states)) {
    node_row_t row = node_states[_i].row;
    row.node.spec.hardware.cpus = 4;
    assert_owned_text(show_node_state(&row), node_states[_i].state);
    assert_owned_text(show_node_state_word(&row, false), node_states[_i].word);
    assert_owned_text(show_node_state_word(&row, true), node_states[_i].compact);
}
