#include "controller/state/invariants.h"
#include "tests/unit/controller/rig.h"

#define TWO_NODES "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=main Nodes=ALL Default=YES\n"

static void set_down(rig_t *rig, char *node) {
    AUTO_RECORD(node_update) update = {.nodes = text_copy(node), .change = NODE_SET_DOWN};
    update.values.reason = text_copy("broken");
    arrput(update.fields, text_copy("reason"));
    rig_do(rig, &verb_node_update, &update, NULL);
}

TEST(a_job_starts_at_once_and_ends_as_its_script_does) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t good = SUBMIT(rig, .cpus_per_task = 4);
    int64_t bad = SUBMIT(rig, .cpus_per_task = 4);
    int64_t third = SUBMIT(rig, .cpus_per_task = 1);
    assert_status(rig, third, "PENDING Resources");
    rig_finish(rig, bad, 3);
    rig_finish(rig, good, 0);
    assert_status(rig, good, "COMPLETED n1");
    assert_status(rig, bad, "FAILED n2");
    assert_status(rig, third, "RUNNING n2");
    ck_assert_int_eq(rig_job(rig, bad)->exit_code, 3);
}

TEST(cancelled_pending_job_has_no_run_time) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t job = SUBMIT(rig, .begin_time_ms = rig->now_ms + MS_PER_MINUTE);
    rig_advance(rig, MS_PER_S);
    ck_assert(rig_act(rig, &verb_job_cancel, job));
    rig_advance(rig, MS_PER_S);
    AUTO_RECORD(job_row) row = rig_row(rig, job);
    ck_assert_int_eq(row.state, JOB_CANCELLED);
    ck_assert_int_eq(row.run_time_s, 0);
    ck_assert_int_eq(row.start_time_ms, row.end_time_ms);
}

TEST(a_job_keeps_its_cores_until_its_processes_have_gone) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t first = SUBMIT(rig, .tasks = 8);
    int64_t second = SUBMIT(rig, .tasks = 1);
    rig_act(rig, &verb_job_cancel, first);
    assert_status(rig, first, "COMPLETING n[1-2]");
    assert_status(rig, second, "PENDING Resources");
    rig_obey(rig);
    assert_status(rig, first, "CANCELLED n[1-2]");
    assert_status(rig, second, "RUNNING n1");
}

TEST(time_spent_suspended_does_not_count_against_the_limit) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t job = SUBMIT(rig, .time_limit_minutes = 10);
    rig_advance(rig, 4 * MS_PER_MINUTE);
    rig_act(rig, &verb_job_suspend, job);
    rig_advance(rig, 60 * MS_PER_MINUTE);
    rig_act(rig, &verb_job_resume, job);
    rig_advance(rig, 6 * MS_PER_MINUTE - 1);
    assert_status(rig, job, "RUNNING n1");
    rig_advance(rig, 1);
    rig_obey(rig);
    assert_status(rig, job, "TIMEOUT n1");
}

TEST(a_lost_node_requeues_its_jobs_unless_they_forbid_it) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t movable = SUBMIT(rig, .tasks = 1);
    int64_t fixed = SUBMIT(rig, .requeue = PREFER_NO);
    set_down(rig, "n1");
    assert_status(rig, movable, "RUNNING n2");
    assert_status(rig, fixed, "NODE_FAIL n1");
    ck_assert_int_eq(rig_job(rig, movable)->restarts, 1);
}

TEST(a_restart_launches_nothing_again_and_reuses_no_id) {
    AUTO_RIG *rig = rig_new(TWO_NODES "MinJobAge=1\n");
    int64_t running = SUBMIT(rig, .tasks = 7);
    int64_t gone = SUBMIT(rig, .tasks = 1);
    rig_finish(rig, gone, 0);
    rig_advance(rig, MS_PER_MINUTE);
    rig_restart(rig);
    ck_assert_int_eq(arrlen(rig->retired), 1);
    ck_assert_int_eq(arrlen(rig->launched), 2);
    assert_status(rig, running, "RUNNING n[1-2]");
    ck_assert_int_eq(SUBMIT(rig, .tasks = 1), gone + 1);
}

TEST(a_waiting_range_of_tasks_is_one_record_and_one_event) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ptrdiff_t events_before = arrlen(rig->topics);
    rig_submit(rig, (submission_t){.array = "1-1000000", .hold = true});
    ck_assert_int_eq(arrlen(rig->stored.jobs), 1);
    ck_assert_int_eq(arrlen(rig->topics), events_before + 1);
}

TEST(a_refused_request_changes_nothing) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    ptrdiff_t events_before = arrlen(rig->topics);
    ck_assert_int_eq(rig_try_submit(rig, (submission_t){.request.cpus_per_task = 5}), 0);
    ck_assert_int_eq(rig->problem.code, PROBLEM_NEVER_FITS);
    ck_assert_int_eq(arrlen(rig->topics), events_before);
}

TEST(a_request_that_fitted_is_refused_once_the_nodes_have_shrunk) {
    AUTO_RIG *rig = rig_new("NodeName=n1 CPUs=4\nPartitionName=main Nodes=ALL Default=YES\n");
    rig_finish(rig, SUBMIT(rig, .cpus_per_task = 4), 0);
    text_set(&rig->conf_text, "NodeName=n1 CPUs=2\nPartitionName=main Nodes=ALL Default=YES\n");
    rig_do(rig, &verb_cluster_reconfigure, &(nothing_t){0}, NULL);
    ck_assert_int_eq(rig_try_submit(rig, (submission_t){.request.cpus_per_task = 4}), 0);
    ck_assert_int_eq(rig->problem.code, PROBLEM_NEVER_FITS);
}

TEST(a_circle_through_a_singleton_is_refused) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    rig_submit(rig, (submission_t){.request.name = "same", .hold = true});
    SUBMIT(rig, .name = "same", .dependency = "singleton");
    SUBMIT(rig, .name = "same", .dependency = "singleton");
    SUBMIT(rig, .name = "other", .dependency = "singleton");
    AUTO_RECORD(job_update) update = {.filter.ids = text_split("1", ","), .fields = text_split("dependency", ",")};
    AUTO_RECORD(job_outcome) outcome = {0};
    text_set(&update.values.dependency, "afterany:3");
    rig_do(rig, &verb_job_update, &update, &outcome);
    ck_assert_int_eq(outcome.refusals[0].problem.code, PROBLEM_CIRCULAR_DEPENDENCY);
    text_set(&update.values.dependency, "afterany:4");
    rig_do(rig, &verb_job_update, &update, &outcome);
    ck_assert_int_eq(outcome.done, 1);
}

TEST(a_task_split_off_a_singleton_array_goes_before_later_namesakes) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    SUBMIT(rig, .name = "same");
    rig_submit(rig, (submission_t){.array = "1-2", .request = {.name = "same", .dependency = "singleton"}});
    SUBMIT(rig, .name = "same", .dependency = "afterany:2");
    AUTO_RECORD(job_action) task = {.filter.ids = text_split("2_2", ",")};
    rig_do(rig, &verb_job_hold, &task, NULL);
    rig_do(rig, &verb_job_release, &task, NULL);
    rig_finish(rig, 1, 0);
    rig_finish(rig, 2, 0);
    assert_status(rig, 4, "RUNNING n1");
}

TEST(the_invariant_check_notices_a_wrong_count) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    SUBMIT(rig, .memory_mb = 100);
    rig->core->cluster->nodes.all[0]->ledger.held_memory_mb++;
    AUTO_FREE char *error = NULL;
    ck_assert(!invariants_hold(rig->core->cluster, &error));
    assert_contains(error, "node n1");
}

TEST(a_job_that_is_told_to_stop_runs_no_longer_while_it_completes) {
    AUTO_RIG *rig = rig_new(TWO_NODES);
    int64_t job = SUBMIT(rig, .tasks = 1);
    rig_advance(rig, 3 * MS_PER_S);
    int64_t cancelled_ms = rig->now_ms;
    rig_act(rig, &verb_job_cancel, job);
    rig_advance(rig, 20 * MS_PER_S);
    AUTO_RECORD(job_row) completing = rig_row(rig, job);
    rig_obey(rig);
    AUTO_RECORD(job_row) ended = rig_row(rig, job);
    ck_assert_int_eq(completing.run_time_s, 3);
    ck_assert_int_eq(completing.end_time_ms, cancelled_ms);
    ck_assert_int_eq(ended.run_time_s, 3);
    ck_assert_int_eq(ended.end_time_ms, cancelled_ms);
}
