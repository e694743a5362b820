#include "broker/broker.h"

#include <unistd.h>

#include "broker/local_port.h"
#include "common/host/clock.h"

struct broker {
    host_conf_t host;
    router_t *router;
    local_port_t *local;
};

static instant_t now(void) {
    return (instant_t){.steady_ms = clock_steady_ms(), .wall_ms = clock_wall_ms()};
}

static delivery_t send_message(void *context, peer_t peer, const envelope_t *envelope, bytes_t body,
                               size_t most_backlog_bytes) {
    broker_t *broker = context;
    return peer.side == SIDE_LOCAL ? local_port_send(broker->local, peer.connection, envelope, body, most_backlog_bytes)
                                   : DELIVERY_NO_PEER;
}

static void publish(void *context, const event_header_t *header, bytes_t body) {
    broker_t *broker = context;
    local_port_publish(broker->local, header, body);
}

static void on_local_message(void *context, const char *connection, int64_t uid, int64_t gid, const bytes_t *frames) {
    broker_t *broker = context;
    router_take_local(broker->router, connection, uid, gid, frames, now());
}

broker_t *broker_new(uv_loop_t *loop, const char *dir, char **error) {
    broker_t *broker = NEW(broker_t);
    broker->router =
        router_new(&broker->host, geteuid(), (wires_t){.send = send_message, .publish = publish, .context = broker});
    broker->local = local_port_new(loop, dir, on_local_message, broker, error);
    if (!broker->local) {
        broker_destroy(&broker);
    }
    return broker;
}

void broker_destroy(broker_t **broker) {
    broker_t *closing = TAKE(*broker);
    if (closing) {
        local_port_destroy(&closing->local);
        router_destroy(&closing->router);
        host_conf_clear(&closing->host);
        free(closing);
    }
}
