#include "nodeagent/roster.h"

#include <inttypes.h>

#include "tests/unit/test.h"

// A roster whose effects are written down as words, and the controller's side of its session.
typedef struct {
    roster_t *roster;
    char *effects;
    char *session;
    int64_t order_count;
    int64_t now_ms;
} bench_t;

static void note_results(bench_t *bench, const step_result_t *results, bool leaving) {
    EACH(result, results) {
        text_append(&bench->effects, " ended=%" PRId64 "+%" PRId64 "ms", result->step.job_id, result->age_ms);
    }
    text_append(&bench->effects, "%s;", leaving ? " leaving" : "");
}

static void send_registration(void *context, registration_t registration) {
    bench_t *bench = context;
    ck_assert(!text_equal(bench->session, registration.session));
    text_set(&bench->session, registration.session);
    bench->order_count = 0;
    text_append(&bench->effects, "register");
    EACH(step, registration.running) {
        text_append(&bench->effects, " running=%" PRId64, step->job_id);
    }
    note_results(bench, registration.ended, registration.leaving);
}

static void send_report(void *context, report_t report) {
    bench_t *bench = context;
    ck_assert_str_eq(report.session, bench->session);
    text_append(&bench->effects, "%s", report.periodic ? "periodic" : "report");
    note_results(bench, report.ended, report.leaving);
}

static void configure(void *context, const node_settings_t *settings) {
    text_append(&((bench_t *)context)->effects, "configure;");
}

static void refused(void *context, const char *reason) {
    text_append(&((bench_t *)context)->effects, "refused %s;", reason);
}

static void launch(void *context, const step_id_t *step, const launch_t *what, const node_settings_t *settings) {
    text_append(&((bench_t *)context)->effects, "launch %" PRId64 ";", step->job_id);
}

static void instruct(void *context, const step_id_t *step, const instruction_t *instruction) {
    text_append(&((bench_t *)context)->effects, "%s %" PRId64 " %s %" PRId64 "ms;", order_kind_name(instruction->kind),
                step->job_id, stop_cause_name(instruction->cause), instruction->grace_ms);
}

static void forget(void *context, const step_id_t *step) {
    text_append(&((bench_t *)context)->effects, "forget %" PRId64 ";", step->job_id);
}

static void bench_destroy(bench_t **bench) {
    roster_destroy(&(*bench)->roster);
    free((*bench)->effects);
    free((*bench)->session);
    free(*bench);
}

#define AUTO_BENCH AUTO(bench_destroy) bench_t
// NULL for none.
#define assert_effects(bench, expected) assert_owned_text(TAKE((bench)->effects), expected)

static bench_t *bench_new(void) {
    bench_t *bench = NEW(bench_t);
    bench->roster = roster_new("seed", (roster_effects_t){send_registration, send_report, configure, refused, launch,
                                                          instruct, forget, bench});
    return bench;
}

static step_id_t batch(int64_t job_id) {
    return (step_id_t){.job_id = job_id, .number = STEP_BATCH};
}

static void give(bench_t *bench, order_t order) {
    AUTO_FREE char *session = text_copy(bench->session);
    order.session = order.session ? order.session : session;
    order.number = order.number ? order.number : ++bench->order_count;
    roster_obey(bench->roster, &order, bench->now_ms);
}

static void give_launch(bench_t *bench, int64_t job_id) {
    give(bench, (order_t){.kind = ORDER_LAUNCH, .step = batch(job_id)});
}

static void give_forget(bench_t *bench, int64_t job_id) {
    AUTO_ARRAY step_id_t *steps = NULL;
    arrput(steps, batch(job_id));
    give(bench, (order_t){.kind = ORDER_FORGET, .forget = steps});
}

static void give_welcome(bench_t *bench) {
    give(bench, (order_t){.kind = ORDER_WELCOME, .settings.kill_wait_s = 30});
}

static void end(bench_t *bench, int64_t job_id) {
    outcome_t outcome = {.result = {.step = batch(job_id), .failure = "to be copied"}, .end_time_ms = bench->now_ms};
    roster_step_ended(bench->roster, &outcome, bench->now_ms);
}

static bench_t *bench_running_job_1(void) {
    bench_t *bench = bench_new();
    roster_register(bench->roster, 0);
    give_welcome(bench);
    give_launch(bench, 1);
    assert_effects(bench, "register;configure;periodic;launch 1;");
    return bench;
}

TEST(registration_lists_the_steps_of_an_earlier_agent) {
    AUTO_BENCH *bench = bench_new();
    roster_adopt(bench->roster, (step_id_t[]){batch(1)});
    roster_adopt(bench->roster, (step_id_t[]){batch(2)});
    end(bench, 2);
    roster_register(bench->roster, 250);
    assert_effects(bench, "register running=1 ended=2+250ms;");
}

TEST(step_is_launched_once_whether_it_runs_or_has_ended) {
    AUTO_BENCH *bench = bench_running_job_1();
    give_launch(bench, 1);
    end(bench, 1);
    give_launch(bench, 1);
    assert_effects(bench, "report ended=1+0ms;");
}

TEST(other_attempts_and_steps_of_a_job_are_launched) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_LAUNCH, .step = {1, 1, STEP_BATCH}});
    give(bench, (order_t){.kind = ORDER_LAUNCH, .step = {1, 0, STEP_EPILOG}});
    assert_effects(bench, "launch 1;launch 1;");
}

TEST(result_is_repeated_until_it_is_forgotten) {
    AUTO_BENCH *bench = bench_running_job_1();
    end(bench, 1);
    end(bench, 1);
    roster_tick(bench->roster, 2000);
    give_forget(bench, 1);
    give_forget(bench, 1);
    roster_tick(bench->roster, 4000);
    assert_effects(bench, "report ended=1+0ms;periodic ended=1+2000ms;forget 1;periodic;");
    ck_assert_uint_eq(roster_step_count(bench->roster), 0);
}

TEST(launch_can_carry_what_to_forget) {
    AUTO_BENCH *bench = bench_running_job_1();
    end(bench, 1);
    AUTO_ARRAY step_id_t *steps = NULL;
    arrput(steps, batch(1));
    give(bench, (order_t){.kind = ORDER_LAUNCH, .step = batch(2), .forget = steps});
    assert_effects(bench, "report ended=1+0ms;forget 1;launch 2;");
}

TEST(sign_of_life_waits_for_the_pause_and_then_comes_until_it_is_answered) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_FORGET, .pause_s = 3 * REPORT_INTERVAL_S});
    roster_tick(bench->roster, 0);
    give_launch(bench, 2);
    roster_tick(bench->roster, 0);
    assert_effects(bench, "launch 2;");
    roster_tick(bench->roster, 0);
    roster_tick(bench->roster, 0);
    assert_effects(bench, "periodic;periodic;");
}

TEST(neither_a_result_nor_a_new_session_waits_for_a_pause) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_FORGET, .pause_s = INT64_MAX});
    end(bench, 1);
    roster_tick(bench->roster, 0);
    give_forget(bench, 1);
    roster_tick(bench->roster, 0); // no new pause has been granted
    assert_effects(bench, "report ended=1+0ms;periodic ended=1+0ms;forget 1;periodic;");
    give(bench, (order_t){.kind = ORDER_FORGET, .pause_s = INT64_MAX});
    roster_register(bench->roster, 0);
    give_welcome(bench);
    roster_tick(bench->roster, 0);
    assert_effects(bench, "register;configure;periodic;periodic;");
}

TEST(running_step_is_never_forgotten) {
    AUTO_BENCH *bench = bench_running_job_1();
    give_forget(bench, 1);
    assert_effects(bench, NULL);
    ck_assert_uint_eq(roster_running_count(bench->roster), 1);
}

TEST(age_is_not_negative_when_the_clock_goes_back) {
    AUTO_BENCH *bench = bench_running_job_1();
    bench->now_ms = 5000;
    end(bench, 1);
    roster_tick(bench->roster, 1000);
    assert_effects(bench, "report ended=1+0ms;periodic ended=1+0ms;");
}

TEST(step_that_ends_before_the_welcome_is_reported_with_it) {
    AUTO_BENCH *bench = bench_running_job_1();
    roster_register(bench->roster, 0);
    end(bench, 1);
    assert_effects(bench, "register running=1;");
    give_welcome(bench);
    assert_effects(bench, "configure;periodic ended=1+0ms;");
}

TEST(gap_in_the_orders_starts_a_new_session_and_voids_the_old) {
    AUTO_BENCH *bench = bench_running_job_1();
    AUTO_FREE char *old = text_copy(bench->session);
    bench->order_count++;
    give_launch(bench, 2);
    give(bench, (order_t){.session = old, .number = 1, .kind = ORDER_LAUNCH, .step = batch(3)});
    give(bench, (order_t){.session = old, .number = 1, .kind = ORDER_REGISTER});
    assert_effects(bench, "register running=1;");
}

TEST(order_that_comes_twice_is_obeyed_once) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.number = 3, .kind = ORDER_SIGNAL, .step = batch(1)});
    give(bench, (order_t){.number = 3, .kind = ORDER_SIGNAL, .step = batch(1)});
    assert_effects(bench, "signal 1 none 30000ms;");
}

TEST(order_of_a_newer_kind_leaves_no_gap) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_OTHER});
    give_launch(bench, 2);
    assert_effects(bench, "launch 2;");
}

TEST(controller_that_has_lost_the_session_gets_a_registration) {
    AUTO_BENCH *bench = bench_running_job_1();
    AUTO_FREE char *session = text_copy(bench->session);
    roster_obey(bench->roster, &(order_t){.session = session, .kind = ORDER_REGISTER}, 0);
    assert_effects(bench, "register running=1;");
}

TEST(refused_agent_tries_again_only_at_the_next_tick) {
    AUTO_BENCH *bench = bench_new();
    roster_register(bench->roster, 0);
    give(bench, (order_t){.kind = ORDER_REFUSE, .text = "no"});
    assert_effects(bench, "register;refused no;");
    roster_tick(bench->roster, 0);
    assert_effects(bench, "register;");
}

TEST(stop_has_the_grace_of_the_latest_settings_unless_it_is_at_once) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_CONFIGURE, .settings.kill_wait_s = 5});
    give(bench, (order_t){.kind = ORDER_STOP, .step = batch(1), .cause = STOP_CANCEL});
    give(bench, (order_t){.kind = ORDER_STOP, .step = batch(1), .cause = STOP_REQUEUE, .at_once = true});
    assert_effects(bench, "configure;stop 1 cancel 5000ms;stop 1 requeue 0ms;");
}

TEST(endless_grace_does_not_overflow) {
    AUTO_BENCH *bench = bench_running_job_1();
    give(bench, (order_t){.kind = ORDER_CONFIGURE, .settings.kill_wait_s = INT64_MAX});
    give(bench, (order_t){.kind = ORDER_STOP, .step = batch(1), .cause = STOP_CANCEL});
    assert_effects(bench, "configure;stop 1 cancel 2147483647000ms;");
}

TEST(order_about_an_unknown_or_ended_step_does_nothing) {
    AUTO_BENCH *bench = bench_running_job_1();
    end(bench, 1);
    give(bench, (order_t){.kind = ORDER_STOP, .step = batch(1)});
    give(bench, (order_t){.kind = ORDER_STOP, .step = batch(2)});
    assert_effects(bench, "report ended=1+0ms;");
}

TEST(leaving_agent_launches_nothing_and_says_so_in_all_that_it_sends) {
    AUTO_BENCH *bench = bench_running_job_1();
    roster_leave(bench->roster, 0);
    give_launch(bench, 2);
    roster_stop_all(bench->roster);
    end(bench, 1);
    roster_register(bench->roster, 0);
    assert_effects(bench,
                   "periodic leaving;stop 1 shutdown 2000ms;report ended=1+0ms leaving;register ended=1+0ms leaving;");
}
