#include "tests/unit/broker/bench.h"

static const struct {
    int64_t uid;
    role_t role;
} local_roles[] = {{0, ROLE_ADMIN}, {OWNER_UID, ROLE_ADMIN}, {USER_UID, ROLE_USER}};

TEST_EACH(role_follows_from_the_kernels_uid, COUNT_OF(local_roles)) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    from_local(bench, "client", local_roles[_i].uid, REQUEST(.sender = {ROLE_CONTROLLER, 7, 7, 7, "h", "n"}));
    sender_t expected = {.role = local_roles[_i].role, .uid = local_roles[_i].uid, .gid = USER_GID, .pid = USER_PID};
    ck_assert(record_equal(sender_type(), &only_sent_to(bench, "controller")->sender, &expected));
}

TEST(agents_request_does_not_rank_above_an_administrators) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "agent", 0, ROLE_NODE, "n1");
    from_local(bench, "agent", 0, REQUEST());
    ck_assert_int_eq(only_sent_to(bench, "controller")->sender.role, ROLE_ADMIN);
}

static const struct {
    int64_t time_left_ms;
    int64_t age_ms;
    int64_t life_ms;
} lives[] = {{5000, 0, 5000}, {5000, 4000, 1000}, {5000, -4000, 5000}, {INT64_MAX, 1, MAX_REQUEST_LIFE_MS}};

TEST_EACH(deadline_counts_from_the_sending, COUNT_OF(lives)) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    envelope_t request = REQUEST(.sent_ms = bench->now.steady_ms - lives[_i].age_ms, .deadline_ms = 1);
    request.time_left_ms = lives[_i].time_left_ms;
    from_local(bench, "client", USER_UID, request);
    ck_assert_int_eq(only_sent_to(bench, "controller")->deadline_ms, bench->now.wall_ms + lives[_i].life_ms);
}

TEST(refusal_repeats_key_and_page) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    bench->gone = "controller";
    from_local(bench, "client", USER_UID, REQUEST(.page = 3));
    assert_refused(bench, "client", PROBLEM_UNREACHABLE, "not running");
    ck_assert_str_eq(bench->sent[0].envelope.key, "k");
    ck_assert_int_eq(bench->sent[0].envelope.page, 3);
}

TEST(controller_that_has_fallen_behind_is_not_forgotten) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    bench->stuck = "controller";
    from_local(bench, "client", USER_UID, REQUEST());
    assert_refused(bench, "client", PROBLEM_UNREACHABLE, "not reading");
    bench->stuck = NULL;
    from_local(bench, "client", USER_UID, REQUEST());
    only_sent_to(bench, "controller");
}

TEST(new_controller_is_announced_and_replaces_the_old) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "agent", 0, ROLE_NODE, "n1");
    say_hello(bench, "second", 0, ROLE_CONTROLLER, NULL);
    ck_assert_str_eq(only_sent_to(bench, "agent")->verb, VERB_CONTROLLER_ATTACHED);
    from_local(bench, "controller", 0, ORDER("n1"));
    assert_refused(bench, "controller", PROBLEM_DENIED, "only the controller");
}

TEST(new_agent_replaces_the_old) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "old", 0, ROLE_NODE, "n1");
    say_hello(bench, "new", 0, ROLE_NODE, "n1");
    from_local(bench, "controller", 0, ORDER("n1"));
    ck_assert_int_eq(only_sent_to(bench, "new")->sender.role, ROLE_CONTROLLER);
    from_local(bench, "old", 0, REPORT());
    assert_refused(bench, "old", PROBLEM_DENIED, "only agents");
}

TEST(agent_speaks_for_its_own_node_and_gives_no_orders) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "agent", 0, ROLE_NODE, "n1");
    from_local(bench, "agent", 0, REPORT(.sender.node = "n2"));
    ck_assert_int_eq(only_sent_to(bench, "controller")->sender.role, ROLE_NODE);
    ck_assert_str_eq(only_sent_to(bench, "controller")->sender.node, "n1");
    from_local(bench, "agent", 0, ORDER("n1"));
    assert_refused(bench, "agent", PROBLEM_DENIED, "only the controller");
}

TEST(order_for_an_absent_agent_goes_nowhere) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "agent", 0, ROLE_NODE, "n1");
    bench->gone = "agent";
    for (int repeat = 0; repeat < 2; repeat++) {
        from_local(bench, "controller", 0, ORDER("n1"));
        assert_nothing_sent(bench);
    }
}

static const char *const bad_hops[] = {"", "local", "elsewhere:00", "member:nobody"};

TEST_EACH(reply_with_a_broken_route_goes_nowhere, COUNT_OF(bad_hops)) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    AUTO_TEXTS char **route = text_split(bad_hops[_i], " ");
    from_local(bench, "controller", 0, (envelope_t){.kind = MESSAGE_REPLY, .route = route});
    assert_nothing_sent(bench);
}
