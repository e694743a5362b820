// A script for the routers of a head and of a member. Whatever it says, nobody may be taken for more than they are.
#include "broker/routing/router.h"
#include "tests/fuzz/script.h"
#include "tests/fuzz/targets.h"

enum { OWNER_UID = 500, USER_UID = 1000 };

typedef struct {
    const char *who; // which is its connection and its key too
    side_t side;
    int64_t uid;
    key_kind_t key;
    role_t greatest_role;
} speaker_t;

static const speaker_t speakers[] = {
    {"user", SIDE_LOCAL, USER_UID, .greatest_role = ROLE_USER},
    {"root", SIDE_LOCAL, 0, .greatest_role = ROLE_BROKER},
    {"agent", SIDE_LOCAL, OWNER_UID, .greatest_role = ROLE_BROKER},
    {"controller", SIDE_LOCAL, OWNER_UID, .greatest_role = ROLE_BROKER},
    {"w1", SIDE_REMOTE, .key = KEY_HOST, .greatest_role = ROLE_BROKER},
    {"monitor", SIDE_REMOTE, .key = KEY_MONITOR, .greatest_role = ROLE_READER},
    {"token", SIDE_REMOTE, .key = KEY_TOKEN, .greatest_role = ROLE_READER},
    {"head", SIDE_HEAD, .greatest_role = ROLE_BROKER},
};

static delivery_t send_on(void *context, peer_t peer, const envelope_t *envelope, bytes_t body, size_t most_bytes) {
    const speaker_t *speaker = *(const speaker_t **)context;
    const sender_t *sender = &envelope->sender;
    if (envelope->kind != MESSAGE_REPLY) {
        assert(sender->role <= speaker->greatest_role);
        assert(speaker->uid != USER_UID || sender->uid == USER_UID ||
               (sender->uid == NO_UID && sender->role == ROLE_READER));
        assert(speaker->side != SIDE_REMOTE || (sender->role != ROLE_ADMIN && sender->role != ROLE_CONTROLLER));
    } else if (speaker->greatest_role <= ROLE_USER || speaker->side == SIDE_REMOTE) {
        assert(text_equal(peer.connection, speaker->who));
    }
    return body.size % 16 == 15 ? DELIVERY_BACKED_UP : body.size % 16 == 14 ? DELIVERY_NO_PEER : DELIVERY_QUEUED;
}

static void publish(void *context, const event_header_t *header, bytes_t body) {
    const speaker_t *speaker = *(const speaker_t **)context;
    assert(speaker->side != SIDE_REMOTE && speaker->uid != USER_UID);
}

static bool redeem(void *context, const char *token_public_key, const join_request_t *request, char **error) {
    return request->public_key || fail(error, "it has no key");
}

static bool process_lives(pid_t id, int64_t start_ticks) {
    return id % 2;
}

static void deliver(router_t *router, const speaker_t *speaker, const script_line_t *line, instant_t now) {
    AUTO_ARRAY bytes_t *frames = NULL;
    arrput(frames, line->packed_envelope);
    arrput(frames, line->body);
    if (speaker->side == SIDE_LOCAL) {
        router_take_local(router, speaker->who, (local_peer_t){speaker->uid, speaker->uid, 1}, frames, now);
    } else if (speaker->side == SIDE_REMOTE) {
        router_take_remote(router, speaker->who, speaker->who, frames, now);
    } else {
        router_take_from_head(router, frames, now);
    }
}

static void play(const message_script_t *script, host_conf_t host, side_t absent_side) {
    const speaker_t *speaker = NULL;
    AUTO_RECORD(keyring) keyring = {0};
    AUTO(router_destroy)
    router_t *router = router_new(&host, OWNER_UID, (wires_t){send_on, publish, redeem, process_lives, &speaker});
    for (speaker = speakers; speaker < speakers + COUNT_OF(speakers); speaker++) {
        if (speaker->side == SIDE_REMOTE && absent_side != SIDE_REMOTE) {
            known_key_t key = {.name = text_copy(speaker->who), .public_key = text_copy(speaker->who)};
            key.kind = speaker->key;
            arrput(keyring.keys, key);
        }
    }
    router_set_keyring(router, &keyring);
    instant_t now = {70000, 1800000000000};
    EACH(line, script->lines) {
        now = (instant_t){now.steady_ms + 1000, now.wall_ms + 1000};
        for (speaker = speakers; speaker < speakers + COUNT_OF(speakers); speaker++) {
            if (text_equal(speaker->who, line->who) && speaker->side != absent_side) {
                deliver(router, speaker, line, now);
            }
        }
    }
}

void fuzz_broker(bytes_t input) {
    AUTO_RECORD(message_script) script = script_compile(input.data);
    play(&script, (host_conf_t){.part = HOST_HEAD, .name = "head"}, SIDE_HEAD);
    play(&script, (host_conf_t){.part = HOST_MEMBER, .name = "w1"}, SIDE_REMOTE);
}
