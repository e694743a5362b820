#include "tests/unit/broker/bench.h"

static void forget_sent(bench_t *bench) {
    EACH(sent, bench->sent) {
        free(sent->connection);
        envelope_clear(&sent->envelope);
        bytes_free(&sent->body);
    }
    arrfree(bench->sent);
}

static delivery_t record_sent(void *context, peer_t peer, const envelope_t *envelope, bytes_t body, size_t most_bytes) {
    bench_t *bench = context;
    if (bench->gone && text_equal(peer.connection, bench->gone)) {
        return DELIVERY_NO_PEER;
    }
    if (bench->stuck && text_equal(peer.connection, bench->stuck)) {
        return DELIVERY_BACKED_UP;
    }
    sent_t sent = {peer.side, text_copy(peer.connection), envelope_copy(envelope), bytes_copy(body.data, body.size)};
    arrput(bench->sent, sent);
    return DELIVERY_QUEUED;
}

static void count_published(void *context, const event_header_t *header, bytes_t body) {
    ((bench_t *)context)->published++;
}

static bool accept_all(void *context, const char *token_public_key, const join_request_t *request, char **error) {
    return true;
}

static bool only_sender_lives(pid_t id, int64_t start_ticks) {
    return id == USER_PID;
}

bench_t *bench_new(host_part_t part) {
    bench_t *bench = NEW(bench_t);
    bench->host = (host_conf_t){.part = part, .name = text_copy(part == HOST_MEMBER ? "w1" : "head")};
    bench->now = (instant_t){.steady_ms = 70000, .wall_ms = 1700000000000};
    bench->router = router_new(&bench->host, OWNER_UID,
                               (wires_t){record_sent, count_published, accept_all, only_sender_lives, bench});
    if (part != HOST_MEMBER) {
        say_hello(bench, "controller", OWNER_UID, ROLE_CONTROLLER, NULL);
    }
    return bench;
}

void bench_destroy(bench_t **bench) {
    forget_sent(*bench);
    router_destroy(&(*bench)->router);
    host_conf_clear(&(*bench)->host);
    keyring_clear(&(*bench)->keyring);
    free(TAKE(*bench));
}

void bench_add_key(bench_t *bench, const char *name, key_kind_t kind, bool admin) {
    known_key_t key = {.name = text_copy(name), .public_key = text_copy(name), .kind = kind, .admin = admin};
    arrput(bench->keyring.keys, key);
    router_set_keyring(bench->router, &bench->keyring);
}

void bench_revoke(bench_t *bench, const char *name) {
    char *error = NULL;
    ck_assert(keyring_remove(&bench->keyring, name, &error));
    router_set_keyring(bench->router, &bench->keyring);
}

static void deliver(bench_t *bench, peer_t from, int64_t uid, envelope_t envelope, bytes_t body) {
    AUTO(bytes_free) bytes_t packed = record_pack(envelope_type(), &envelope); // first: it may borrow from `sent`
    AUTO_ARRAY bytes_t *frames = NULL;
    arrput(frames, packed);
    arrput(frames, body);
    forget_sent(bench);
    if (from.side == SIDE_LOCAL) {
        router_take_local(bench->router, from.connection, (local_peer_t){uid, USER_GID, USER_PID}, frames, bench->now);
    } else if (from.side == SIDE_REMOTE) {
        router_take_remote(bench->router, from.connection, from.connection, frames, bench->now);
    } else {
        router_take_from_head(bench->router, frames, bench->now);
    }
}

void from_local(bench_t *bench, const char *connection, int64_t uid, envelope_t envelope) {
    deliver(bench, (peer_t){SIDE_LOCAL, connection}, uid, envelope, EMPTY_BODY);
}

void from_remote(bench_t *bench, const char *name, envelope_t envelope) {
    deliver(bench, (peer_t){SIDE_REMOTE, name}, NO_UID, envelope, EMPTY_BODY);
}

void from_head(bench_t *bench, envelope_t envelope) {
    deliver(bench, (peer_t){.side = SIDE_HEAD}, NO_UID, envelope, EMPTY_BODY);
}

void say_hello(bench_t *bench, const char *connection, int64_t uid, role_t role, const char *node) {
    AUTO(bytes_free) bytes_t body = record_pack(hello_type(), &(hello_t){role, (char *)node});
    deliver(bench, (peer_t){SIDE_LOCAL, connection}, uid, (envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_HELLO},
            body);
}

void beat_from_head(bench_t *bench, link_beat_t beat) {
    AUTO(bytes_free) bytes_t body = record_pack(link_beat_type(), &beat);
    deliver(bench, (peer_t){.side = SIDE_HEAD}, NO_UID, BEAT, body);
}

void ask_to_join(bench_t *bench, const char *key_name, const char *name) {
    AUTO(bytes_free) bytes_t body = record_pack(join_request_type(), &(join_request_t){.name = (char *)name});
    deliver(bench, (peer_t){SIDE_REMOTE, key_name}, NO_UID, (envelope_t){.verb = VERB_JOIN}, body);
}

const envelope_t *only_sent_to(const bench_t *bench, const char *connection) {
    ck_assert_int_eq(arrlen(bench->sent), 1);
    ck_assert_pstr_eq(bench->sent[0].connection, connection);
    return &bench->sent[0].envelope;
}

void assert_refused(const bench_t *bench, const char *connection, problem_code_t code, const char *words) {
    const envelope_t *reply = only_sent_to(bench, connection);
    ck_assert_int_eq(reply->kind, MESSAGE_REPLY);
    ck_assert_str_eq(problem_code_name(reply->problem.code), problem_code_name(code));
    assert_contains(reply->problem.detail, words);
}
