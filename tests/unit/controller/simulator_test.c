#include <math.h>

#include "controller/simulator/chart.h"
#include "tests/unit/test.h"

// Submit time, run time, processors and time limit.
#define JOB(submit, run, processors, limit) \
    "1 " #submit " 0 " #run " " #processors " -1 -1 " #processors " " #limit " -1 1 1 1 -1 -1 -1 -1 -1\n"

static trace_t parse(const char *text) {
    trace_t trace = {0};
    AUTO_FREE char *error = NULL;
    ck_assert_msg(trace_parse("t.swf", text, strlen(text), &trace, &error), "%s", error);
    return trace;
}

TEST(trace_is_read_however_it_was_saved) {
    AUTO(trace_clear)
    trace_t trace =
        parse("\xef\xbb\xbf; MaxNodes: 2\r\n;MaxProcs:\t8\r\n\r\n"
              "2\t50 0 90.5 3 -1 -1 -1 -1 -1 1 7 1 -1 -1 -1 -1 -1 ; late\r\n" JOB(10, 700, 1, 600) JOB(20, 0, 1, 60));
    ck_assert_int_eq(trace.processors, 8);
    ck_assert_int_eq(trace.dropped, 1);
    trace_job_t expected[] = {{10, 600, 10, 1, 1}, {50, 90, 2, 3, 7}};
    ck_assert_int_eq(arrlen(trace.jobs), 2);
    ck_assert_mem_eq(trace.jobs, expected, sizeof expected);
}

static const struct {
    const char *text;
    const char *error;
} bad_traces[] = {
    {"; only a header\n", "t.swf has no job that ran"},
    {JOB(0, 1, 1, 1) "1 2 3\n", "t.swf:2: a job has 18 fields, and this line has 3"},
    {JOB(0, nan, 1, 1), "t.swf:1: field 4 is not a number"},
    {"1,0,0,5\n", "t.swf:1: field 1 is not a number"},
    {JOB(1e300, 1, 1, 1), "t.swf:1: a time or the number of processors is out of range"},
};

TEST_EACH(bad_trace_is_refused_with_its_line, COUNT_OF(bad_traces)) {
    AUTO(trace_clear) trace_t trace = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!trace_parse("t.swf", bad_traces[_i].text, strlen(bad_traces[_i].text), &trace, &error));
    ck_assert_str_eq(error, bad_traces[_i].error);
}

static figures_t replay_on_four(const trace_t *trace, const char *policy) {
    conf_t conf = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(conf_parse("t.conf", "NodeName=n[1-4] CPUs=1\nPartitionName=main Nodes=ALL Default=YES", &conf, &error));
    ck_assert(policy_apply(policy, &conf.settings.scheduling, &error));
    return replay(trace, policy, &conf, NULL);
}

// All arrive together. The first starts at once, the second and third must wait, and three want the one spare node.
// The last is too wide. The waits, in minutes, were worked out on paper.
#define SIX_JOBS        \
    JOB(0, 600, 3, 600) \
    JOB(0, 600, 2, 600) \
    JOB(0, 600, 4, 600) JOB(0, 540, 1, 540) JOB(0, 300, 1, 300) JOB(0, 1800, 1, 1800) JOB(0, 60, 5, 60)
static const struct {
    const char *policy;
    int64_t total_wait;
} outcomes[] = {
    {"fcfs", 10 + 20 + 30 + 30 + 30},
    {"easy", 10 + 20 + 0 + 9 + 30},
    {"conservative", 10 + 20 + 0 + 9 + 30},
    {"shortest-first", 10 + 20 + 5 + 0 + 30},
};

TEST_EACH(policies_give_their_waits, COUNT_OF(outcomes)) {
    AUTO(trace_clear) trace_t trace = parse(SIX_JOBS);
    AUTO(figures_clear) figures_t figures = replay_on_four(&trace, outcomes[_i].policy);
    ck_assert_int_eq(figures.jobs, 6);
    ck_assert_int_eq(figures.refused, 1);
    ck_assert_int_eq(lround(figures.mean_wait_s * 6), outcomes[_i].total_wait * 60);
    ck_assert_double_eq_tol(figures.utilisation, (30.0 + 20 + 40 + 9 + 5 + 30) / (4 * 60), 1e-9);
}

// The long job fits beside the second, and so delays the third unless that is planned too.
TEST_EACH(only_conservative_protects_the_second_waiting_job, 2) {
    AUTO(trace_clear)
    trace_t trace = parse(JOB(0, 600, 3, 600) JOB(0, 600, 2, 600) JOB(0, 600, 4, 600) JOB(0, 1800, 1, 1800));
    AUTO(figures_clear) figures_t figures = replay_on_four(&trace, _i ? "conservative" : "easy");
    ck_assert_int_eq(lround(figures.mean_wait_s * 4), (_i ? 10 + 20 + 30 : 10 + 30 + 0) * 60);
}

TEST(name_in_a_chart_stays_text) {
    AUTO_ARRAY figures_t *replays = NULL;
    arrput(replays, ((figures_t){.name = "<b>&\n", .length_s = 60}));
    AUTO_FREE char *svg = chart_draw(replays);
    assert_contains(svg, ">&#60;b&#62;&#38;?</text>");
}
