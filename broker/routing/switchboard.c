#include "broker/routing/switchboard.h"

#include <string.h>

#include "common/limits.h"
#include "common/protocol/lease.h"

router_t *router_new(const host_conf_t *host, int64_t owner_uid, wires_t wires) {
    router_t *router = NEW(router_t);
    *router = (router_t){.host = host, .owner_uid = owner_uid, .wires = wires};
    sh_new_strdup(router->agent_connections);
    sh_new_strdup(router->agent_nodes);
    sh_new_strdup(router->members);
    sh_new_strdup(router->subscribed_members);
    return router;
}

void router_destroy(router_t **router) {
    router_t *closing = TAKE(*router);
    if (!closing) {
        return;
    }
    while (shlen(closing->agent_nodes) > 0) {
        switchboard_forget_connection(closing, closing->agent_nodes[0].key);
    }
    while (shlen(closing->members) > 0) {
        switchboard_forget_member(closing, closing->members[0].key);
    }
    shfree(closing->agent_connections);
    shfree(closing->agent_nodes);
    shfree(closing->members);
    shfree(closing->subscribed_members);
    shfree(closing->keys);
    allowances_clear(&closing->allowances);
    problem_clear(&closing->head_trouble);
    free(closing->controller);
    free(closing);
}

void router_set_message_timeout(router_t *router, int64_t timeout_s) {
    router->message_timeout_s = timeout_s;
}

int64_t router_message_timeout_s(const router_t *router) {
    return router->message_timeout_s;
}

void switchboard_forget_connection(router_t *router, const char *connection) {
    AUTO_FREE char *forgotten = text_copy(connection); // `connection` may lie in the tables
    AUTO_FREE char *node = shget(router->agent_nodes, forgotten);
    if (node) {
        free(shget(router->agent_connections, node));
        (void)shdel(router->agent_connections, node);
        (void)shdel(router->agent_nodes, forgotten);
    }
    if (text_equal(router->controller, forgotten)) {
        free(TAKE(router->controller));
    }
}

void switchboard_add_agent(router_t *router, const char *connection, const char *node) {
    const char *earlier = shget(router->agent_connections, node);
    if (earlier) {
        switchboard_forget_connection(router, earlier);
    }
    shput(router->agent_connections, node, text_copy(connection));
    shput(router->agent_nodes, connection, text_copy(node));
}

void switchboard_forget_member(router_t *router, const char *name) {
    AUTO_FREE char *forgotten = text_copy(name);
    member_t *member = shgetp(router->members, forgotten);
    free(member->connection);
    free(member->public_key);
    (void)shdel(router->members, forgotten);
    (void)shdel(router->subscribed_members, forgotten);
}

static delivery_t send_to(router_t *router, peer_t peer, const envelope_t *envelope, bytes_t body,
                          size_t most_backlog_bytes) {
    return router->wires.send(router->wires.context, peer, envelope, body, most_backlog_bytes);
}

static char *unless_longer(char *text, size_t most_bytes) {
    return text && strlen(text) <= most_bytes ? text : NULL;
}

void switchboard_answer(router_t *router, const arrival_t *arrival, const problem_t *problem) {
    const envelope_t *asked = &arrival->envelope;
    envelope_t answer = {
        .kind = MESSAGE_REPLY,
        .verb = unless_longer(asked->verb, MAX_NAME_BYTES),
        .key = unless_longer(asked->key, MAX_NAME_BYTES),
        .page = asked->page,
        .problem = *problem,
        .route = arrival->from.side == SIDE_REMOTE ? asked->route : NULL,
    };
    send_to(router, arrival->from, &answer, EMPTY_BODY, MAX_CLIENT_BACKLOG_BYTES);
}

static bool check_pace(router_t *router, const arrival_t *request, const sender_t *sender, problem_t *problem) {
    const int64_t second_us = 1000000;
    int64_t now_us = request->now.steady_ms * 1000;
    if (allowance_is_spent(&router->allowances, sender, now_us)) {
        return refuse_with_detail(problem, PROBLEM_UNREACHABLE,
                                  "one user may send %d requests or %d MiB a second, and you have sent more",
                                  MAX_USER_REQUESTS_PER_S, MAX_USER_BYTES_PER_S / MIB);
    }
    int64_t bytes = (int64_t)(request->envelope_bytes + request->body.size);
    int64_t cost_us = MAX(second_us / MAX_USER_REQUESTS_PER_S, bytes * second_us / MAX_USER_BYTES_PER_S);
    allowance_charge(&router->allowances, sender, cost_us, now_us);
    return true;
}

bool switchboard_to_controller(router_t *router, const arrival_t *arrival, const sender_t *sender, int64_t deadline_ms,
                               char **route, problem_t *problem) {
    const envelope_t *sent = &arrival->envelope;
    if (sent->kind == MESSAGE_REQUEST && !check_pace(router, arrival, sender, problem)) {
        return false;
    }
    envelope_t stamped = {
        .kind = sent->kind,
        .verb = sent->verb,
        .key = sent->key,
        .time_left_ms = sent->time_left_ms,
        .page = sent->page,
        .public_view = sent->public_view,
        .sender = sent->public_view && router->host->part != HOST_MEMBER ? PUBLIC_SENDER : *sender,
        .deadline_ms = deadline_ms,
        .route = route,
    };
    size_t most_bytes = sent->kind == MESSAGE_REQUEST ? MAX_REQUEST_BACKLOG_BYTES : MAX_DAEMON_BACKLOG_BYTES;
    if (router->host->part == HOST_MEMBER) {
        if (problem_is_set(&router->head_trouble)) {
            *problem = problem_copy(&router->head_trouble);
            return false;
        }
        return send_to(router, (peer_t){.side = SIDE_HEAD}, &stamped, arrival->body, most_bytes) == DELIVERY_QUEUED ||
               refuse_with_detail(problem, PROBLEM_UNREACHABLE, "the link to the head is backed up");
    }
    peer_t controller = {SIDE_LOCAL, router->controller};
    switch (router->controller ? send_to(router, controller, &stamped, arrival->body, most_bytes) : DELIVERY_NO_PEER) {
    case DELIVERY_QUEUED:
        return true;
    case DELIVERY_BACKED_UP:
        return refuse_with_detail(problem, PROBLEM_UNREACHABLE, "the controller is not reading its requests");
    case DELIVERY_NO_PEER:
        break;
    }
    free(TAKE(router->controller));
    return refuse_with_detail(problem, PROBLEM_UNREACHABLE,
                              "the controller is not running; `jitney up` on the head starts it");
}

void switchboard_to_member(router_t *router, const member_t *member, const envelope_t *envelope, bytes_t body,
                           size_t most_backlog_bytes, instant_t now) {
    if (member && now.steady_ms - member->heard_ms < 1000 * member->pause_s + LINK_SILENCE_MS) {
        send_to(router, (peer_t){SIDE_REMOTE, member->connection}, envelope, body, most_backlog_bytes);
    }
}

static void send_to_member(router_t *router, const member_t *member, const envelope_t *envelope, bytes_t body,
                           instant_t now) {
    switchboard_to_member(router, member, envelope, body, MAX_DAEMON_BACKLOG_BYTES, now);
}

static void deliver_event(router_t *router, const arrival_t *event) {
    router->wires.publish(router->wires.context, &event->envelope.event, event->body);
    for (ptrdiff_t index = 0; index < shlen(router->subscribed_members); index++) {
        const member_t *member = shgetp(router->members, router->subscribed_members[index].key);
        send_to_member(router, member, &event->envelope, event->body, event->now);
    }
}

static void deliver_reply(router_t *router, arrival_t *reply) {
    if (arrlen(reply->envelope.route) == 0) {
        return;
    }
    AUTO_FREE char *hop = arrpop(reply->envelope.route);
    const char *target = strchr(text_or(hop, ""), ':');
    if (text_starts_with(hop, HOP_MEMBER)) {
        send_to_member(router, shgetp_null(router->members, target + 1), &reply->envelope, reply->body, reply->now);
    } else if (text_starts_with(hop, HOP_LOCAL) || text_starts_with(hop, HOP_MONITOR)) {
        peer_t client = {text_starts_with(hop, HOP_LOCAL) ? SIDE_LOCAL : SIDE_REMOTE, target + 1};
        send_to(router, client, &reply->envelope, reply->body, MAX_CLIENT_BACKLOG_BYTES);
    }
}

static void deliver_notice(router_t *router, const arrival_t *notice) {
    const char *node = notice->envelope.node;
    peer_t agent = {SIDE_LOCAL, shget(router->agent_connections, node)};
    if (!agent.connection) {
        send_to_member(router, shgetp_null(router->members, node), &notice->envelope, notice->body, notice->now);
    } else if (send_to(router, agent, &notice->envelope, notice->body, MAX_DAEMON_BACKLOG_BYTES) == DELIVERY_NO_PEER) {
        switchboard_forget_connection(router, agent.connection);
    }
}

// Its `node` names a host, which need have no agent.
static void deliver_lease_check(router_t *router, const arrival_t *check) {
    const char *host = check->envelope.node;
    if (text_is_empty(host) || router->host->part == HOST_MEMBER) {
        switchboard_check_leases(router, check);
    } else {
        send_to_member(router, shgetp_null(router->members, host), &check->envelope, check->body, check->now);
    }
}

void switchboard_from_controller(router_t *router, arrival_t *arrival) {
    if (arrival->envelope.kind == MESSAGE_REPLY) {
        deliver_reply(router, arrival);
    } else if (arrival->envelope.kind == MESSAGE_EVENT) {
        deliver_event(router, arrival);
    } else if (text_equal(arrival->envelope.verb, VERB_LEASE_CHECK)) {
        deliver_lease_check(router, arrival);
    } else if (!text_is_empty(arrival->envelope.node)) {
        deliver_notice(router, arrival);
    }
}

void switchboard_announce_controller(router_t *router, instant_t now) {
    envelope_t notice = {.kind = MESSAGE_NOTICE, .verb = VERB_CONTROLLER_ATTACHED, .sender.role = ROLE_CONTROLLER};
    for (ptrdiff_t index = 0; index < shlen(router->agent_nodes); index++) {
        peer_t agent = {SIDE_LOCAL, router->agent_nodes[index].key};
        send_to(router, agent, &notice, EMPTY_BODY, MAX_DAEMON_BACKLOG_BYTES);
    }
    for (ptrdiff_t index = 0; index < shlen(router->members); index++) {
        send_to_member(router, &router->members[index], &notice, EMPTY_BODY, now);
    }
}
