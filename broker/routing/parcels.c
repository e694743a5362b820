// Task input and output. On the way to a node each broker adds a hop to the route; the node's answers retrace it.
#include <string.h>

#include "broker/routing/switchboard.h"
#include "common/limits.h"

enum { LONGEST_ROUTE = 2 }; // that a parcel can come with: its srun's connection, and that one's host

static void send_parcel(router_t *router, peer_t peer, const envelope_t *envelope, bytes_t body) {
    if (peer.side != SIDE_HEAD || !problem_is_set(&router->head_trouble)) {
        router->wires.send(router->wires.context, peer, envelope, body, MAX_STREAM_BACKLOG_BYTES);
    }
}

static void send_to_host(router_t *router, const char *name, const envelope_t *envelope, const arrival_t *arrival) {
    switchboard_to_member(router, shgetp_null(router->members, name), envelope, arrival->body, MAX_STREAM_BACKLOG_BYTES,
                          arrival->now);
}

static char **way_back(const arrival_t *arrival, const sender_t *sender) {
    char **route = NULL;
    if (arrival->from.side == SIDE_LOCAL) {
        arrput(route, text_format(HOP_LOCAL "%s", arrival->from.connection));
    } else if (arrlen(arrival->envelope.route) <= LONGEST_ROUTE) {
        route = texts_copy(arrival->envelope.route);
        arrput(route,
               arrival->from.side == SIDE_HEAD ? text_copy(HOP_HEAD) : text_format(HOP_MEMBER "%s", sender->host));
    }
    return route;
}

static void pass_to_node(router_t *router, const arrival_t *arrival, const sender_t *sender) {
    AUTO_TEXTS char **route = way_back(arrival, sender);
    envelope_t onward = {.kind = MESSAGE_STREAM, .node = arrival->envelope.node, .sender = *sender, .route = route};
    const char *agent = shget(router->agent_connections, onward.node);
    if (agent) {
        send_parcel(router, (peer_t){SIDE_LOCAL, agent}, &onward, arrival->body);
    } else if (router->host->part != HOST_MEMBER) {
        send_to_host(router, onward.node, &onward, arrival);
    } else if (arrival->from.side == SIDE_LOCAL && !text_equal(onward.node, router->host->name)) {
        send_parcel(router, (peer_t){.side = SIDE_HEAD}, &onward, arrival->body);
    }
}

static void pass_to_srun(router_t *router, const arrival_t *arrival, const sender_t *sender) {
    AUTO_TEXTS char **route = texts_copy(arrival->envelope.route);
    AUTO_FREE char *hop = route ? arrpop(route) : NULL;
    envelope_t onward = {.kind = MESSAGE_STREAM, .sender = *sender, .route = route};
    if (text_starts_with(hop, HOP_LOCAL)) {
        send_parcel(router, (peer_t){SIDE_LOCAL, hop + strlen(HOP_LOCAL)}, &onward, arrival->body);
    } else if (text_starts_with(hop, HOP_MEMBER)) {
        send_to_host(router, hop + strlen(HOP_MEMBER), &onward, arrival);
    } else if (text_equal(hop, HOP_HEAD) && router->host->part == HOST_MEMBER && arrival->from.side == SIDE_LOCAL) {
        send_parcel(router, (peer_t){.side = SIDE_HEAD}, &onward, arrival->body);
    }
}

void switchboard_pass_parcel(router_t *router, const arrival_t *arrival, const sender_t *sender) {
    if (arrival->body.size > MAX_REQUEST_BYTES || arrival->envelope_bytes > MAX_ENVELOPE_BYTES) {
        return;
    }
    (text_is_empty(arrival->envelope.node) ? pass_to_srun : pass_to_node)(router, arrival, sender);
}
