#include "broker/local_port.h"

#include <errno.h>
#include <sys/stat.h>
#include <zmq.h>

#include "broker/backlog.h"
#include "broker/listener.h"
#include "common/bus/message.h"
#include "common/bus/socket_watch.h"
#include "common/host/cluster_dir.h"

struct local_port {
    void *zmq;
    void *router;
    void *publisher;
    socket_watch_t *router_watch;
    socket_watch_t *publisher_watch;
    backlog_t *backlog;
    local_handler_t *handler;
    interest_handler_t *interest_changed;
    int64_t subscribed_topics;
    void *context;
};

// ZeroMQ words SO_PEERCRED as "localhost:UID:GID:PID".
static bool read_peer_address(const char *address, local_peer_t *peer) {
    AUTO_TEXTS char **parts = text_split(address, ":");
    return arrlen(parts) == 4 && text_to_integer(parts[1], 0, UINT32_MAX, &peer->uid) &&
           text_to_integer(parts[2], 0, UINT32_MAX, &peer->gid) && text_to_integer(parts[3], 0, INT32_MAX, &peer->pid);
}

static bool on_message(void *context) {
    local_port_t *port = context;
    AUTO(received_clear) received_t received = listener_receive(port->router, "Peer-Address");
    local_peer_t peer = {0};
    if (read_peer_address(received.credential, &peer)) {
        port->handler(port->context, received.connection, peer, received.frames);
    }
    return received.connection;
}

// The socket passes on a topic's first subscription, after a byte 1, and the end of its last, after a byte 0.
static bool on_subscription(void *context) {
    local_port_t *port = context;
    AUTO(frames_free) bytes_t *frames = frames_receive(port->publisher);
    if (arrlen(frames) == 1 && frames[0].size && (uint8_t)frames[0].data[0] <= 1) {
        port->subscribed_topics += frames[0].data[0] ? 1 : -1;
        port->interest_changed(port->context, port->subscribed_topics != 0);
    }
    return frames;
}

static bool bind_for_everyone(void *socket, const char *dir, const char *name, char **error) {
    AUTO_FREE char *endpoint = cluster_dir_endpoint(dir, name, error);
    if (!endpoint) {
        return false;
    }
    mode_t mask = umask(S_IXUSR | S_IXGRP | S_IXOTH);
    bool bound = zmq_bind(socket, endpoint) == 0;
    umask(mask);
    return bound || fail(error, "cannot listen on %s/%s: %s", dir, name, zmq_strerror(errno));
}

local_port_t *local_port_new(uv_loop_t *loop, const char *dir, local_handler_t *handler,
                             interest_handler_t *interest_changed, void *context, char **error) {
    local_port_t *port = NEW(local_port_t);
    *port = (local_port_t){
        .backlog = backlog_new(), .handler = handler, .interest_changed = interest_changed, .context = context};
    port->zmq = memory_check(zmq_ctx_new());
    port->router = listener_new_router(port->zmq);
    port->publisher = listener_new_publisher(port->zmq);
    port->router_watch = socket_watch_new(loop, port->router, on_message, port);
    port->publisher_watch = socket_watch_new(loop, port->publisher, on_subscription, port);
    if (!bind_for_everyone(port->publisher, dir, EVENT_SOCKET, error) ||
        !bind_for_everyone(port->router, dir, REQUEST_SOCKET, error)) {
        local_port_destroy(&port);
    }
    return port;
}

void local_port_destroy(local_port_t **port) {
    local_port_t *closing = TAKE(*port);
    if (!closing) {
        return;
    }
    socket_watch_destroy(&closing->router_watch);
    socket_watch_destroy(&closing->publisher_watch);
    zmq_close(closing->router);
    zmq_close(closing->publisher);
    zmq_ctx_term(closing->zmq);
    backlog_destroy(&closing->backlog);
    free(closing);
}

delivery_t local_port_send(local_port_t *port, const char *connection, const envelope_t *envelope, bytes_t body,
                           size_t most_backlog_bytes) {
    return backlog_send(port->backlog, port->router, connection, envelope, body, most_backlog_bytes);
}

void local_port_publish(local_port_t *port, const event_header_t *header, bytes_t body) {
    listener_publish(port->publisher, header, body);
}
