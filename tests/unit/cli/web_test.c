#include <string.h>

#include "cli/web/model/census.h"
#include "cli/web/model/job_line.h"
#include "cli/web/model/metrics.h"
#include "common/limits.h"
#include "tests/unit/test.h"

#define AUTO_TEST_VIEW AUTO(view_clear) view_t

static void survey(view_t *view, bool hides_jobs, int64_t allocated_cpus) {
    survey_t found = {.info = {.name = text_copy("local"), .hides_jobs = hides_jobs, .pending_jobs = 7}};
    node_row_t node = {.node.spec = {.name = text_copy("n1"), .hardware = {.cpus = 4, .memory_mb = 8000}},
                       .responding = true,
                       .allocated_cpus = allocated_cpus,
                       .partitions = text_split("main", ",")};
    arrput(found.nodes.rows, node);
    arrput(found.partitions.rows, (partition_row_t){.partition.name = text_copy("main")});
    view_set_survey(view, &found, 0);
}

static view_t idle_cluster(void) {
    view_t view = view_new(0);
    survey(&view, false, 0);
    view_set_trouble(&view, NULL, 0);
    return view;
}

// Unless it waits or has finished, it holds CPUs 0 and 1 of n1.
static job_t job_in(job_state_t state, int64_t id) {
    job_t job = {.id = id,
                 .state = state,
                 .user = text_copy("ada"),
                 .request = {.name = text_copy("Model"), .partition = text_copy("main,gpu")}};
    if (state == JOB_RUNNING || state == JOB_SUSPENDED) {
        share_t share = {.node = text_copy("n1"), .memory_mb = 1000};
        arrput(share.cpus, 0);
        arrput(share.cpus, 1);
        arrput(job.shares, share);
        job.partition = text_copy("main");
    }
    return job;
}

static void put(view_t *view, job_t job) {
    mirror_put(&view->mirror, &job);
}

static void assert_metric(const view_t *view, const char *sample) {
    AUTO_FREE char *metrics = metrics_format(view, 0);
    AUTO_FREE char *line = text_format("\njitney_%s\n", sample);
    ck_assert_msg(strstr(metrics, line), "there is no sample %s", sample);
}

TEST(cpu_that_jobs_share_counts_once_for_the_node_and_for_each_job_of_a_user) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_RUNNING, 1));
    put(&view, job_in(JOB_RUNNING, 2));
    assert_metric(&view, "cpus_allocated 2");
    assert_metric(&view, "user_cpus_allocated{user=\"ada\"} 4");
}

TEST(suspended_job_keeps_its_memory_and_not_its_cpus) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_RUNNING, 1));
    put(&view, job_in(JOB_SUSPENDED, 1));
    AUTO_RECORD(census) census = census_take(&view, 0);
    ck_assert(census.cluster->held.cpus == 0 && census.cluster->held.memory_mb == 1000);
    ck_assert(view.mirror.held.cpus == 0 && view.mirror.held.memory_mb == 1000 && view.mirror.running == 0);
}

TEST(job_that_waits_in_two_partitions_counts_in_each_and_once_in_all) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_PENDING, 1));
    assert_metric(&view, "jobs{state=\"pending\"} 1");
    assert_metric(&view, "partition_jobs{partition=\"main\",state=\"pending\"} 1");
    assert_metric(&view, "partition_jobs{partition=\"gpu\",state=\"pending\"} 1");
}

TEST(labels_are_escaped_and_names_that_repair_alike_are_one_series) {
    AUTO_TEST_VIEW view = idle_cluster();
    for (int id = 1; id <= 2; id++) {
        job_t job = job_in(JOB_RUNNING, id);
        job.request.account = text_format("\"}\\\n%c", 0xfd + id);
        put(&view, job);
    }
    assert_metric(&view, "account_cpus_allocated{account=\"\\\"}\\\\\\n\uFFFD\"} 4");
}

TEST(only_the_latest_finished_jobs_are_kept_and_a_requeued_one_is_not_among_them) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_COMPLETED, 1));
    put(&view, job_in(JOB_PENDING, 1));
    for (int id = 2; id <= MAX_WEB_FINISHED_JOBS + 2; id++) {
        put(&view, job_in(JOB_COMPLETED, id));
    }
    ck_assert(mirror_find(&view.mirror, 1) && !mirror_find(&view.mirror, 2) && mirror_find(&view.mirror, 3));
    ck_assert_int_eq(hmlen(view.mirror.jobs), MAX_WEB_FINISHED_JOBS + 1);
}

TEST(jobs_are_dropped_when_they_become_private_and_totals_then_come_from_the_survey) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_RUNNING, 1));
    survey(&view, true, 3);
    ck_assert(view.needs_snapshot && !mirror_find(&view.mirror, 1));
    assert_metric(&view, "partition_cpus_allocated{partition=\"main\"} 3");
    assert_metric(&view, "jobs{state=\"pending\"} 7");
}

static const struct {
    const char *words;
    bool found;
} searches[] = {
    {"", true},          {"ode", true},        {"MODEL ada", true}, {"model bob", false},     {"name:model", true},
    {"name:ode", false}, {"user:main", false}, {"id:12", true},     {"id:1", false},          {"state:running", true},
    {"node:n1", true},   {"node:n", false},    {"qos:", false},     {"partition:gpu", false},
};

TEST_EACH(search_wants_every_word_and_the_whole_of_a_named_field, COUNT_OF(searches)) {
    AUTO_TEST_VIEW view = idle_cluster();
    put(&view, job_in(JOB_RUNNING, 12));
    AUTO_SEARCH search = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(search_parse(searches[_i].words, &search, &error));
    ck_assert_int_eq(search_matches(&search, mirror_find(&view.mirror, 12)), searches[_i].found);
}

static level_t busy(double share) {
    return (level_t){.known = true, .gauges[GAUGE_CPUS] = share};
}

TEST(history_weighs_a_level_by_how_long_it_lasted_and_knows_nothing_of_an_outage) {
    AUTO(history_destroy) history_t *history = history_new(0);
    history_set(history, 0, busy(0));
    history_set(history, 500, busy(1));
    history_set(history, 600, busy(0));
    history_set(history, 2000, (level_t){0});
    history_set(history, 6000, busy(1));
    history_set(history, 8000, busy(1));
    ck_assert_double_eq_tol(history_mean(history, 0, 2000).gauges[GAUGE_CPUS], 0.05, 1e-9);
    ck_assert(!history_mean(history, 2000, 6000).known);
    ck_assert_double_eq_tol(history_mean(history, 0, 8000).gauges[GAUGE_CPUS], 0.525, 1e-9);
}

TEST(history_forgets_the_day_before) {
    AUTO(history_destroy) history_t *history = history_new(0);
    history_set(history, 0, busy(1));
    history_set(history, HISTORY_MS, busy(0.25));
    history_set(history, HISTORY_MS + 4000, busy(0));
    ck_assert_int_eq(history_start_ms(history), 4000);
    ck_assert(!history_mean(history, 0, 4000).known);
    ck_assert_double_eq_tol(history_mean(history, HISTORY_MS, HISTORY_MS + 4000).gauges[GAUGE_CPUS], 0.25, 1e-9);
}
