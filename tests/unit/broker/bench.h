// A router on a test bench: what it sends is recorded, and the clock stands still until a test moves it.
#pragma once

#include "broker/routing/router.h"
#include "common/limits.h"
#include "common/protocol/link.h"
#include "tests/unit/test.h"

enum { OWNER_UID = 500, USER_UID = 1000, USER_PID = 4321, USER_GID = 100, WAIT_MS = 5000 };

typedef struct {
    side_t side;
    char *connection;
    envelope_t envelope;
    bytes_t body;
} sent_t;

typedef struct {
    host_conf_t host;
    keyring_t keyring;
    router_t *router;
    instant_t now;
    sent_t *sent; // by the last message
    int published;
    const char *gone;  // a connection that has closed
    const char *stuck; // one that does not read
} bench_t;

#define AUTO_BENCH AUTO(bench_destroy) bench_t

// The head is named "head" and has a controller on the connection "controller"; a member is named "w1".
bench_t *bench_new(host_part_t part);
void bench_destroy(bench_t **bench);

// Its public key and its connection are both its name.
void bench_add_key(bench_t *bench, const char *name, key_kind_t kind, bool admin);
void bench_revoke(bench_t *bench, const char *name);

void from_local(bench_t *bench, const char *connection, int64_t uid, envelope_t envelope);
void from_remote(bench_t *bench, const char *name, envelope_t envelope);
void from_head(bench_t *bench, envelope_t envelope);
void say_hello(bench_t *bench, const char *connection, int64_t uid, role_t role, const char *node);
void beat_from_head(bench_t *bench, link_beat_t beat);
void ask_to_join(bench_t *bench, const char *key_name, const char *name);

#define REQUEST(...) ((envelope_t){.verb = "job.list", .key = "k", .time_left_ms = WAIT_MS, __VA_ARGS__})
#define ORDER(to) ((envelope_t){.kind = MESSAGE_NOTICE, .verb = "node.order", .node = (to)})
#define REPORT(...) ((envelope_t){.kind = MESSAGE_NOTICE, .verb = "node.report", __VA_ARGS__})
#define BEAT ((envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_LINK_BEAT})
#define EVENT ((envelope_t){.kind = MESSAGE_EVENT, .event.topic = "job.started"})

// The one message that the last one led to, which must have gone to that connection (NULL for the head).
const envelope_t *only_sent_to(const bench_t *bench, const char *connection);
void assert_refused(const bench_t *bench, const char *connection, problem_code_t code, const char *words);
#define assert_nothing_sent(bench) ck_assert_int_eq(arrlen((bench)->sent), 0)
