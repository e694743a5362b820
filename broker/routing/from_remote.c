// On the head: messages that come in over TCP, from members, monitors and hosts that are joining.
#include "broker/routing/switchboard.h"
#include "broker/routing/trust.h"
#include "common/limits.h"
#include "common/protocol/pause.h"

void router_set_keyring(router_t *router, const keyring_t *keyring) {
    shfree(router->keys);
    EACH(key, keyring->keys) {
        shput(router->keys, key->public_key, key);
    }
    for (ptrdiff_t index = shlen(router->members) - 1; index >= 0; index--) {
        const member_t *member = &router->members[index];
        const known_key_t *key = shget(router->keys, member->public_key);
        if (!key || key->kind != KEY_HOST || !text_equal(key->name, member->key)) {
            switchboard_forget_member(router, member->key);
        }
    }
}

static bool check_name_is_not_local(router_t *router, const char *name, problem_t *problem) {
    return (!text_equal(name, router->host->name) && shgeti(router->agent_connections, name) < 0) ||
           refuse_with_detail(problem, PROBLEM_DENIED, "the name %s is in use on the head", name);
}

static bool take_join(router_t *router, const arrival_t *arrival, const known_key_t *key, problem_t *problem) {
    AUTO_RECORD(join_request) request = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack_bounded(join_request_type(), arrival->body, MAX_REQUEST_ITEMS, &request, &error) ||
        !key_name_check(request.name, &error)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
    }
    if (!check_name_is_not_local(router, request.name, problem)) {
        return false;
    }
    if (key->kind == KEY_TOKEN) {
        if (!router->wires.redeem(router->wires.context, key->public_key, &request, &error)) {
            return refuse_with_detail(problem, PROBLEM_DENIED, "%s", error);
        }
    } else if (key->kind != KEY_HOST || !text_equal(key->name, request.name)) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "this is the key of the %s %s, not of a host %s",
                                  key_kind_name(key->kind), key->name, request.name);
    }
    switchboard_answer(router, arrival, problem);
    return true;
}

static void note_member(router_t *router, const known_key_t *key, const arrival_t *arrival) {
    if (shgeti(router->members, key->name) < 0) {
        member_t newcomer = {.key = key->name, .public_key = text_copy(key->public_key)};
        shputs(router->members, newcomer);
        shput(router->subscribed_members, key->name, NULL);
    }
    member_t *member = shgetp(router->members, key->name);
    text_set(&member->connection, arrival->from.connection);
    member->heard_ms = arrival->now.steady_ms;
}

static void note_need(router_t *router, const member_t *member, bytes_t body) {
    AUTO_FREE char *error = NULL;
    link_need_t need = {0};
    record_unpack_bounded(link_need_type(), body, MAX_REQUEST_ITEMS, &need, &error);
    if (need.no_events) {
        (void)shdel(router->subscribed_members, member->key);
    } else {
        shput(router->subscribed_members, member->key, NULL);
    }
}

static void take_beat(router_t *router, member_t *member, const arrival_t *beat) {
    note_need(router, member, beat->body);
    member->pause_s = pause_of_peer_s(member - router->members, shlen(router->members), LONGEST_PAUSE_S);
    link_beat_t news = {
        .time_ms = beat->now.wall_ms, .message_timeout_s = router->message_timeout_s, .pause_s = member->pause_s};
    AUTO(bytes_free) bytes_t body = record_pack(link_beat_type(), &news);
    envelope_t answer = {.kind = MESSAGE_NOTICE, .verb = VERB_LINK_BEAT};
    router->wires.send(router->wires.context, beat->from, &answer, body, MAX_DAEMON_BACKLOG_BYTES);
}

// A member has worked out the deadline already, and the time on the wire counts against it.
static bool take_request(router_t *router, const arrival_t *request, const known_key_t *key, const sender_t *sender,
                         problem_t *problem) {
    if (!arrival_check_request(request, problem)) {
        return false;
    }
    int64_t deadline_ms = request->now.wall_ms + MIN(request->envelope.time_left_ms, MAX_REQUEST_LIFE_MS);
    AUTO_TEXTS char **route = NULL;
    if (key->kind == KEY_HOST) {
        deadline_ms = request->envelope.deadline_ms > 0 ? MIN(deadline_ms, request->envelope.deadline_ms) : deadline_ms;
        route = texts_copy(request->envelope.route);
        arrput(route, text_format(HOP_MEMBER "%s", key->name));
    } else {
        arrput(route, text_format(HOP_MONITOR "%s", request->from.connection));
    }
    return switchboard_to_controller(router, request, sender, deadline_ms, route, problem);
}

static bool route_remote(router_t *router, const arrival_t *arrival, const char *public_key, problem_t *problem) {
    const envelope_t *envelope = &arrival->envelope;
    const known_key_t *key = shget(router->keys, public_key);
    if (!key) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "the head has revoked this key");
    }
    if (envelope->kind == MESSAGE_REQUEST && text_equal(envelope->verb, VERB_JOIN) && arrlen(envelope->route) == 0) {
        return take_join(router, arrival, key, problem);
    }
    if (key->kind == KEY_TOKEN) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "a token is good for joining, and for nothing else");
    }
    if (key->kind == KEY_HOST) {
        if (!check_name_is_not_local(router, key->name, problem)) {
            return false;
        }
        note_member(router, key, arrival);
        if (envelope->kind == MESSAGE_NOTICE && text_equal(envelope->verb, VERB_LINK_BEAT)) {
            take_beat(router, shgetp(router->members, key->name), arrival);
            return true;
        }
    }
    sender_t sender = {0};
    if (!trust_remote_sender(key, envelope->kind, &envelope->sender, &sender, problem) ||
        !trust_permits(&sender, envelope, problem)) {
        return false;
    }
    if (envelope->kind == MESSAGE_REQUEST) {
        return take_request(router, arrival, key, &sender, problem);
    }
    if (envelope->kind == MESSAGE_STREAM) {
        switchboard_pass_parcel(router, arrival, &sender);
        return true;
    }
    AUTO_RECORD(problem) lost = {0}; // the agent learns when there is a controller again
    switchboard_to_controller(router, arrival, &sender, 0, NULL, &lost);
    return true;
}

void router_take_remote(router_t *router, const char *connection, const char *public_key, const bytes_t *frames,
                        instant_t now) {
    AUTO(arrival_clear) arrival_t arrival = {.from = {SIDE_REMOTE, connection}, .now = now};
    AUTO_RECORD(problem) problem = {0};
    if (!arrival_read(&arrival, frames, &problem) || !route_remote(router, &arrival, public_key, &problem)) {
        switchboard_answer(router, &arrival, &problem);
    }
}
