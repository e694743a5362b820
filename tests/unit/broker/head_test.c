#include "tests/unit/broker/bench.h"

static bench_t *head_with_keys(void) {
    bench_t *bench = bench_new(HOST_HEAD);
    bench_add_key(bench, "w1", KEY_HOST, false);
    bench_add_key(bench, "trusted", KEY_HOST, true);
    bench_add_key(bench, "screen", KEY_MONITOR, false);
    bench_add_key(bench, "token", KEY_TOKEN, true);
    return bench;
}

static const struct {
    const char *key;
    sender_t claimed;
    role_t role;
    int64_t uid;
} remote_roles[] = {
    {"w1", {.role = ROLE_USER, .uid = USER_UID}, ROLE_USER, USER_UID},
    {"w1", {.role = ROLE_ADMIN, .uid = OWNER_UID}, ROLE_USER, OWNER_UID},
    {"w1", {.role = ROLE_ADMIN, .uid = 0}, ROLE_READER, 0},
    {"w1", {.role = ROLE_USER, .uid = 0, .host = "trusted"}, ROLE_READER, 0},
    {"trusted", {.role = ROLE_ADMIN, .uid = 0}, ROLE_ADMIN, 0},
    {"trusted", {.role = ROLE_USER, .uid = USER_UID}, ROLE_USER, USER_UID},
    {"screen", {.role = ROLE_ADMIN, .uid = 0}, ROLE_READER, NO_UID},
};

TEST_EACH(key_bounds_the_role, COUNT_OF(remote_roles)) {
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, remote_roles[_i].key, REQUEST(.sender = remote_roles[_i].claimed));
    const sender_t *sender = &only_sent_to(bench, "controller")->sender;
    ck_assert_int_eq(sender->role, remote_roles[_i].role);
    ck_assert_int_eq(sender->uid, remote_roles[_i].uid);
    ck_assert_str_eq(sender->host, remote_roles[_i].key);
}

static const int64_t impossible_ids[] = {-1, UINT32_MAX, 1LL << 32};

TEST_EACH(id_that_would_wrap_round_is_refused, COUNT_OF(impossible_ids)) {
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, "w1", REQUEST(.sender.uid = impossible_ids[_i]));
    assert_refused(bench, "w1", PROBLEM_WRONG_USER, "impossible");
    from_remote(bench, "w1", REQUEST(.sender = {.uid = USER_UID, .gid = impossible_ids[_i]}));
    assert_refused(bench, "w1", PROBLEM_WRONG_USER, "impossible");
}

static const char *const all_keys[] = {"w1", "trusted", "screen", "token", "stranger"};

TEST_EACH(no_key_speaks_as_the_controller_or_as_another_node, COUNT_OF(all_keys)) {
    AUTO_BENCH *bench = head_with_keys();
    say_hello(bench, "agent", 0, ROLE_NODE, "head");
    envelope_t forgeries[] = {
        ORDER("head"), EVENT, {.kind = MESSAGE_REPLY}, REPORT(), {.kind = MESSAGE_NOTICE, .verb = VERB_HELLO}};
    sender_t claims[] = {{.role = ROLE_CONTROLLER}, {.role = ROLE_ADMIN}, {.role = ROLE_NODE, .node = "head"}};
    for (size_t forgery = 0; forgery < COUNT_OF(forgeries); forgery++) {
        for (size_t claim = 0; claim < COUNT_OF(claims); claim++) {
            forgeries[forgery].sender = claims[claim];
            from_remote(bench, all_keys[_i], forgeries[forgery]);
            assert_refused(bench, all_keys[_i], PROBLEM_DENIED, "");
        }
    }
    ck_assert_int_eq(bench->published, 0);
}

TEST(host_speaks_for_its_node_in_notices_to_the_controller_only) {
    AUTO_BENCH *bench = head_with_keys();
    sender_t agent = {.role = ROLE_NODE, .node = "w1"};
    from_remote(bench, "w1", REPORT(.sender = agent));
    ck_assert_str_eq(only_sent_to(bench, "controller")->sender.node, "w1");
    from_remote(bench, "w1", REPORT(.sender = agent, .node = "trusted"));
    assert_refused(bench, "w1", PROBLEM_DENIED, "only the controller");
    from_remote(bench, "w1", REQUEST(.sender = agent));
    assert_refused(bench, "w1", PROBLEM_DENIED, "speaks only for");
}

TEST(reply_returns_through_the_member_whatever_route_it_wrote) {
    AUTO_BENCH *bench = head_with_keys();
    AUTO_TEXTS char **route = text_split("local:victim", " ");
    from_remote(bench, "w1", REQUEST(.route = route));
    from_local(bench, "controller", 0,
               (envelope_t){.kind = MESSAGE_REPLY, .route = only_sent_to(bench, "controller")->route});
    assert_owned_text(texts_join(only_sent_to(bench, "w1")->route, " "), "local:victim");
}

TEST(members_deadline_is_kept_but_cannot_exceed_the_time_left) {
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, "w1", REQUEST(.deadline_ms = bench->now.wall_ms - 1));
    ck_assert_int_eq(only_sent_to(bench, "controller")->deadline_ms, bench->now.wall_ms - 1);
    from_remote(bench, "w1", REQUEST(.deadline_ms = INT64_MAX));
    ck_assert_int_eq(only_sent_to(bench, "controller")->deadline_ms, bench->now.wall_ms + WAIT_MS);
}

TEST(member_without_subscribers_gets_no_events) {
    AUTO_BENCH *bench = head_with_keys();
    AUTO(bytes_free) bytes_t need = record_pack(link_need_type(), &(link_need_t){.no_events = true});
    AUTO(bytes_free) bytes_t beat = record_pack(envelope_type(), &BEAT);
    AUTO_ARRAY bytes_t *frames = NULL;
    arrput(frames, beat);
    arrput(frames, need);
    router_take_remote(bench->router, "w1", "w1", frames, bench->now);
    from_local(bench, "controller", 0, EVENT);
    assert_nothing_sent(bench);
    from_remote(bench, "w1", BEAT);
    from_local(bench, "controller", 0, EVENT);
    ck_assert_int_eq(only_sent_to(bench, "w1")->kind, MESSAGE_EVENT);
}

TEST(member_gets_events_and_orders_until_it_falls_silent) {
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, "screen", REQUEST());
    from_remote(bench, "w1", BEAT);
    from_local(bench, "controller", 0, EVENT);
    ck_assert_int_eq(only_sent_to(bench, "w1")->kind, MESSAGE_EVENT);
    from_local(bench, "controller", 0, ORDER("w1"));
    only_sent_to(bench, "w1");
    bench->now.steady_ms += LINK_SILENCE_MS;
    from_local(bench, "controller", 0, EVENT);
    assert_nothing_sent(bench);
}

TEST(one_of_many_members_may_pause_and_gets_orders_meanwhile) {
    enum { MEMBERS = 160, PAUSE_S = 10 };
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, "w1", BEAT);
    for (int number = 2; number <= MEMBERS; number++) {
        AUTO_FREE char *name = text_format("w%d", number);
        bench_add_key(bench, name, KEY_HOST, false);
        from_remote(bench, name, BEAT);
    }
    from_remote(bench, "w1", BEAT);
    link_beat_t answer = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(record_unpack(link_beat_type(), bench->sent[0].body, &answer, &error));
    ck_assert_int_eq(answer.pause_s, PAUSE_S);
    bench->now.steady_ms += 1000 * PAUSE_S + LINK_SILENCE_MS - 1;
    from_local(bench, "controller", 0, ORDER("w1"));
    only_sent_to(bench, "w1");
    bench->now.steady_ms++;
    from_local(bench, "controller", 0, ORDER("w1"));
    assert_nothing_sent(bench);
}

TEST(revoked_key_is_refused_and_told_nothing_more) {
    AUTO_BENCH *bench = head_with_keys();
    from_remote(bench, "w1", BEAT);
    bench_revoke(bench, "w1");
    from_local(bench, "controller", 0, EVENT);
    assert_nothing_sent(bench);
    from_local(bench, "controller", 0, ORDER("w1"));
    assert_nothing_sent(bench);
    from_remote(bench, "w1", REQUEST(.sender.uid = USER_UID));
    assert_refused(bench, "w1", PROBLEM_DENIED, "revoked");
}

TEST(token_joins_and_does_nothing_else) {
    AUTO_BENCH *bench = head_with_keys();
    ask_to_join(bench, "token", "w2");
    ck_assert(!problem_is_set(&only_sent_to(bench, "token")->problem));
    from_remote(bench, "token", REQUEST());
    assert_refused(bench, "token", PROBLEM_DENIED, "nothing else");
}

TEST(name_in_use_on_the_head_cannot_be_taken) {
    AUTO_BENCH *bench = head_with_keys();
    say_hello(bench, "agent", 0, ROLE_NODE, "w1");
    ask_to_join(bench, "token", "head");
    assert_refused(bench, "token", PROBLEM_DENIED, "in use");
    from_remote(bench, "w1", REPORT(.sender = {.role = ROLE_NODE, .node = "w1"}));
    assert_refused(bench, "w1", PROBLEM_DENIED, "in use");
}

TEST(key_that_is_no_token_adds_no_host) {
    AUTO_BENCH *bench = head_with_keys();
    ask_to_join(bench, "trusted", "w2");
    assert_refused(bench, "trusted", PROBLEM_INVALID_VALUE, "key of the host trusted");
    ask_to_join(bench, "screen", "screen");
    assert_refused(bench, "screen", PROBLEM_INVALID_VALUE, "key of the monitor screen");
    ask_to_join(bench, "w1", "w1");
    ck_assert(!problem_is_set(&only_sent_to(bench, "w1")->problem));
}
