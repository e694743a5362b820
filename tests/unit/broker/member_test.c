#include "tests/unit/broker/bench.h"

enum { HEAD_TIME_MS = 123456789 };

static bench_t *linked_member(void) {
    bench_t *bench = bench_new(HOST_MEMBER);
    beat_from_head(bench, (link_beat_t){.time_ms = HEAD_TIME_MS});
    say_hello(bench, "agent", 0, ROLE_NODE, "w1");
    return bench;
}

TEST(deadline_is_on_the_heads_clock) {
    AUTO_BENCH *bench = linked_member();
    bench->now.steady_ms += 300;
    from_local(bench, "client", USER_UID, REQUEST());
    ck_assert_int_eq(only_sent_to(bench, NULL)->deadline_ms, HEAD_TIME_MS + 300 + WAIT_MS);
}

TEST(reply_from_the_head_reaches_the_client) {
    AUTO_BENCH *bench = linked_member();
    from_local(bench, "client", USER_UID, REQUEST());
    from_head(bench, (envelope_t){.kind = MESSAGE_REPLY, .route = only_sent_to(bench, NULL)->route});
    only_sent_to(bench, "client");
}

TEST(member_runs_no_controller_and_no_other_node) {
    AUTO_BENCH *bench = linked_member();
    say_hello(bench, "other", 0, ROLE_CONTROLLER, NULL);
    assert_refused(bench, "other", PROBLEM_DENIED, "only the agent of node w1");
    say_hello(bench, "other", 0, ROLE_NODE, "w2");
    assert_refused(bench, "other", PROBLEM_DENIED, "only the agent of node w1");
}

TEST(lost_link_is_told_to_clients_and_its_return_to_the_agent) {
    AUTO_BENCH *bench = linked_member();
    router_lose_head(bench->router, &(problem_t){.code = PROBLEM_UNREACHABLE, .message = "m", .detail = "no route"});
    from_local(bench, "client", USER_UID, REQUEST());
    assert_refused(bench, "client", PROBLEM_UNREACHABLE, "no route");
    beat_from_head(bench, (link_beat_t){.time_ms = HEAD_TIME_MS});
    ck_assert_str_eq(only_sent_to(bench, "agent")->verb, VERB_CONTROLLER_ATTACHED);
    beat_from_head(bench, (link_beat_t){.time_ms = HEAD_TIME_MS});
    assert_nothing_sent(bench);
}

TEST(member_pauses_for_as_long_as_the_head_has_said) {
    AUTO_BENCH *bench = linked_member();
    ck_assert(!router_count_pause(bench->router));
    beat_from_head(bench, (link_beat_t){.time_ms = HEAD_TIME_MS, .pause_s = 2});
    ck_assert(router_count_pause(bench->router));
    ck_assert(!router_count_pause(bench->router));
}

TEST(refused_beat_ends_the_link_but_a_users_refused_request_does_not) {
    AUTO_BENCH *bench = linked_member();
    envelope_t refusal = {
        .kind = MESSAGE_REPLY, .verb = VERB_LINK_BEAT, .problem = {PROBLEM_DENIED, "m", "revoked", NULL}};
    AUTO_TEXTS char **route = text_split("local:client", " ");
    refusal.route = route;
    from_head(bench, refusal);
    ck_assert(!problem_is_set(router_head_trouble(bench->router)));
    refusal.route = NULL;
    from_head(bench, refusal);
    from_local(bench, "client", USER_UID, REQUEST());
    assert_refused(bench, "client", PROBLEM_DENIED, "revoked");
}

TEST(events_and_orders_from_the_head_are_delivered) {
    AUTO_BENCH *bench = linked_member();
    from_head(bench, EVENT);
    ck_assert_int_eq(bench->published, 1);
    from_head(bench, ORDER("w1"));
    only_sent_to(bench, "agent");
}
