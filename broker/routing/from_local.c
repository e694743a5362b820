// Messages from commands and daemons on this host.
#include "broker/routing/switchboard.h"
#include "broker/routing/trust.h"
#include "common/limits.h"

static bool take_hello(router_t *router, const arrival_t *arrival, const sender_t *sender, problem_t *problem) {
    AUTO_RECORD(hello) hello = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack_bounded(hello_type(), arrival->body, MAX_REQUEST_ITEMS, &hello, &error)) {
        return refuse_with_detail(problem, PROBLEM_BAD_MESSAGE, "%s", error);
    }
    if (!trust_hello(sender, &hello, router->host->part == HOST_MEMBER ? router->host->name : NULL, problem)) {
        return false;
    }
    switchboard_forget_connection(router, arrival->from.connection);
    if (hello.role == ROLE_NODE) {
        switchboard_add_agent(router, arrival->from.connection, hello.node);
    } else {
        text_set(&router->controller, arrival->from.connection);
        switchboard_announce_controller(router, arrival->now);
    }
    return true;
}

// The time that a request has spent on its way here is gone: the client has not been waiting any the less.
static int64_t time_left_ms(const arrival_t *request) {
    int64_t sent_ms = request->envelope.sent_ms;
    int64_t age_ms = sent_ms > 0 ? MAX(request->now.steady_ms - sent_ms, 0) : 0;
    return request->envelope.time_left_ms > age_ms ? MIN(request->envelope.time_left_ms - age_ms, MAX_REQUEST_LIFE_MS)
                                                   : 0;
}

static bool take_request(router_t *router, const arrival_t *request, const sender_t *sender, problem_t *problem) {
    if (!arrival_check_request(request, problem)) {
        return false;
    }
    int64_t left_ms = time_left_ms(request);
    if (left_ms <= 0) {
        return refuse_with_detail(problem, PROBLEM_UNREACHABLE, "the broker read the request only after its deadline");
    }
    int64_t head_now_ms =
        router->host->part == HOST_MEMBER ? request->now.steady_ms + router->head_offset_ms : request->now.wall_ms;
    AUTO_TEXTS char **route = NULL;
    arrput(route, text_format(HOP_LOCAL "%s", request->from.connection));
    return switchboard_to_controller(router, request, sender, head_now_ms + left_ms, route, problem);
}

// A connection's name is the peer's choice, so a hello counts only for as long as the kernel's ids bear it out.
static void promote_daemon(router_t *router, const char *connection, sender_t *sender) {
    if (sender->role != ROLE_ADMIN) {
        return;
    }
    sender->node = shget(router->agent_nodes, connection);
    if (sender->node) {
        sender->role = ROLE_NODE;
    } else if (text_equal(router->controller, connection)) {
        sender->role = ROLE_CONTROLLER;
    }
}

static bool route_local(router_t *router, arrival_t *arrival, sender_t sender, problem_t *problem) {
    envelope_t *envelope = &arrival->envelope;
    if (envelope->kind == MESSAGE_REQUEST) {
        return take_request(router, arrival, &sender, problem);
    }
    if (envelope->kind == MESSAGE_NOTICE && text_equal(envelope->verb, VERB_HELLO)) {
        return take_hello(router, arrival, &sender, problem);
    }
    promote_daemon(router, arrival->from.connection, &sender);
    if (!trust_permits(&sender, envelope, problem)) {
        return false;
    }
    if (envelope->kind == MESSAGE_STREAM) {
        switchboard_pass_parcel(router, arrival, &sender);
    } else if (sender.role == ROLE_CONTROLLER) {
        sender_clear(&envelope->sender);
        envelope->sender = sender;
        switchboard_from_controller(router, arrival);
    } else {
        AUTO_RECORD(problem) lost = {0}; // the agent learns when there is a controller again
        switchboard_to_controller(router, arrival, &sender, 0, NULL, &lost);
    }
    return true;
}

void router_take_local(router_t *router, const char *connection, local_peer_t peer, const bytes_t *frames,
                       instant_t now) {
    AUTO(arrival_clear) arrival_t arrival = {.from = {SIDE_LOCAL, connection}, .now = now};
    AUTO_RECORD(problem) problem = {0};
    if (!arrival_read(&arrival, frames, &problem) ||
        !route_local(router, &arrival, trust_local_sender(router->owner_uid, peer), &problem)) {
        switchboard_answer(router, &arrival, &problem);
    }
}
