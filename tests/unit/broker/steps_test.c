// Task input and output, and leases.
#include "common/protocol/lease.h"
#include "tests/unit/broker/bench.h"

#define PARCEL(...) ((envelope_t){.kind = MESSAGE_STREAM, __VA_ARGS__})

static void assert_route(const envelope_t *envelope, const char *expected) {
    assert_owned_text(texts_join(envelope->route, " "), expected);
}

TEST(parcel_is_stamped_and_its_answer_retraces_it) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    say_hello(bench, "agent", 0, ROLE_NODE, "n1");
    AUTO_TEXTS char **claimed = text_split("local:other", " ");
    from_local(bench, "srun", USER_UID, PARCEL(.node = "n1", .sender.uid = 0, .route = claimed));
    const envelope_t *parcel = only_sent_to(bench, "agent");
    ck_assert_int_eq(parcel->sender.uid, USER_UID);
    assert_route(parcel, "local:srun");
    from_local(bench, "agent", 0, PARCEL(.route = parcel->route));
    ck_assert_str_eq(only_sent_to(bench, "srun")->sender.node, "n1");
}

TEST(only_an_agent_sends_parcels_to_a_command) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    AUTO_TEXTS char **route = text_split("local:srun", " ");
    from_local(bench, "other", USER_UID, PARCEL(.route = route));
    assert_refused(bench, "other", PROBLEM_DENIED, "between users and agents");
}

TEST(head_passes_parcels_between_members) {
    AUTO_BENCH *bench = bench_new(HOST_HEAD);
    bench_add_key(bench, "login", KEY_HOST, false);
    bench_add_key(bench, "w1", KEY_HOST, false);
    from_remote(bench, "w1", BEAT);
    AUTO_TEXTS char **route = text_split("local:srun", " ");
    from_remote(bench, "login", PARCEL(.node = "w1", .route = route, .sender = {.role = ROLE_USER, .uid = USER_UID}));
    const envelope_t *parcel = only_sent_to(bench, "w1");
    assert_route(parcel, "local:srun member:login");
    from_remote(bench, "w1", PARCEL(.route = parcel->route, .sender = {.role = ROLE_NODE, .node = "w1"}));
    assert_route(only_sent_to(bench, "login"), "local:srun");
    from_remote(bench, "login", PARCEL(.node = "w1", .route = route, .sender = {.role = ROLE_NODE, .node = "login"}));
    assert_refused(bench, "login", PROBLEM_DENIED, "between users and agents");
}

TEST(member_sends_its_agents_answer_back_to_the_head) {
    AUTO_BENCH *bench = bench_new(HOST_MEMBER);
    beat_from_head(bench, (link_beat_t){.time_ms = 1});
    say_hello(bench, "agent", 0, ROLE_NODE, "w1");
    AUTO_TEXTS char **route = text_split("local:srun", " ");
    from_head(bench, PARCEL(.node = "w1", .route = route));
    from_local(bench, "agent", 0, PARCEL(.route = only_sent_to(bench, "agent")->route));
    assert_route(only_sent_to(bench, NULL), "local:srun");
}

TEST(broker_answers_the_controller_about_leases_and_nobody_else_may) {
    AUTO_BENCH *bench = bench_new(HOST_ALONE);
    envelope_t check = {.kind = MESSAGE_NOTICE, .verb = VERB_LEASE_CHECK, .sender.role = ROLE_BROKER};
    from_local(bench, "controller", OWNER_UID, check);
    ck_assert_int_eq(only_sent_to(bench, "controller")->sender.role, ROLE_BROKER);
    from_local(bench, "client", USER_UID, check);
    assert_refused(bench, "client", PROBLEM_DENIED, "leases");
}
