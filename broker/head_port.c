#include "broker/head_port.h"

#include <errno.h>
#include <inttypes.h>
#include <zmq.h>

#include "broker/backlog.h"
#include "broker/gate.h"
#include "broker/instant.h"
#include "broker/listener.h"
#include "common/bus/dial.h"
#include "common/bus/message.h"
#include "common/bus/socket_watch.h"
#include "common/host/cluster_dir.h"
#include "common/host/log.h"
#include "common/keys/keyring_file.h"

#define BUS_DOOR "bus"
#define EVENT_DOOR "events"

enum { TICK_MS = 250, LOG_PAUSE_MS = 10000 };

struct head_port {
    uv_timer_t tick;
    const char *dir;
    const host_conf_t *host;
    head_address_t address;
    const credential_t *own;
    router_t *router;
    keyring_view_t keys;
    char **monitor_keys;
    int64_t quiet_until_ms;
    uint64_t keys_checked_ms; // on the loop's clock, which stands still during a turn
    void *zmq;
    gate_t *gate;
    backlog_t *backlog;
    void *bus;
    socket_watch_t *bus_watch;
    void *publisher; // open only while a monitor has a key
    socket_watch_t *publisher_watch;
};

// For what others can make happen again and again.
static bool may_log(head_port_t *port) {
    bool may = clock_steady_ms() >= port->quiet_until_ms;
    if (may) {
        port->quiet_until_ms = clock_steady_ms() + LOG_PAUSE_MS;
    }
    return may;
}

// A broker that was killed gives up its lock before the kernel has closed its port.
static bool bind_patiently(void *socket, const char *endpoint, int tries) {
    enum { PAUSE_MS = 20 };
    for (int tried = 1; zmq_bind(socket, endpoint) < 0; tried++) {
        if (errno != EADDRINUSE || tried == tries) {
            return false;
        }
        if (tried == 1) {
            log_info("waiting for %s to be free", endpoint);
        }
        uv_sleep(PAUSE_MS);
    }
    return true;
}

static bool listen_on(const head_port_t *port, void *socket, const char *door, int64_t number, char **error) {
    const char *address = text_or(port->host->listen, "*");
    gate_guard(socket, door, port->own);
    tcp_keep_alive(socket);
    bus_socket_set(socket, ZMQ_IPV6, address[0] == '*' || address[0] == '[');
    AUTO_FREE char *endpoint = text_format("tcp://%s:%" PRId64, address, number);
    int tries = socket == port->bus ? 150 : 1; // the publisher is tried again at each tick
    return bind_patiently(socket, endpoint, tries) ||
           fail(error, "cannot listen on %s: %s", endpoint, zmq_strerror(errno));
}

static void close_publisher(head_port_t *port) {
    if (port->publisher) {
        socket_watch_destroy(&port->publisher_watch);
        zmq_close(TAKE(port->publisher));
    }
}

static void open_publisher(head_port_t *port) {
    AUTO_FREE char *error = NULL;
    port->publisher = listener_new_publisher(port->zmq);
    port->publisher_watch =
        socket_watch_new(port->tick.loop, port->publisher, listener_discard_subscription, port->publisher);
    if (!listen_on(port, port->publisher, EVENT_DOOR, port->address.port + EVENT_PORT_OFFSET, &error)) {
        close_publisher(port);
        if (may_log(port)) {
            log_error("monitors cannot subscribe: %s", error);
        }
    }
}

// ZeroMQ cannot hang up on one subscriber. So when one loses its key, all are sent back to the gate; the others come
// in again, and fetch what they missed.
static void follow_monitor_keys(head_port_t *port) {
    AUTO_TEXTS char **earlier = TAKE(port->monitor_keys);
    EACH(key, port->keys.keyring.keys) {
        if (key->kind == KEY_MONITOR) {
            arrput(port->monitor_keys, text_copy(key->public_key));
        }
    }
    EACH(public_key, earlier) {
        if (!texts_contain(port->monitor_keys, *public_key)) {
            close_publisher(port);
        }
    }
}

static bool read_keyring(head_port_t *port, char **error) {
    bool read = keyring_view_refresh(&port->keys, error);
    router_set_keyring(port->router, &port->keys.keyring);
    follow_monitor_keys(port);
    return read;
}

static void follow_keyring(head_port_t *port) {
    AUTO_FREE char *error = NULL;
    if (keyring_view_is_stale(&port->keys) && !read_keyring(port, &error)) {
        log_error("no other host can connect: %s", error);
    }
}

void head_port_glance_at_keyring(head_port_t *port) {
    if (port->keys_checked_ms != uv_now(port->tick.loop)) {
        port->keys_checked_ms = uv_now(port->tick.loop);
        follow_keyring(port);
    }
}

static void on_tick(uv_timer_t *tick) {
    head_port_t *port = tick->data;
    int64_t message_timeout_s = 0;
    if (cluster_dir_is_up(port->dir, &message_timeout_s)) {
        router_set_message_timeout(port->router, message_timeout_s);
    }
    follow_keyring(port);
    if (!port->publisher && arrlen(port->monitor_keys) > 0) {
        open_publisher(port);
    }
}

static bool judge_key(void *context, const char *door, const char *public_key, const char *address) {
    head_port_t *port = context;
    follow_keyring(port);
    bool admitted = text_equal(door, EVENT_DOOR) ? texts_contain(port->monitor_keys, public_key)
                                                 : keyring_find(&port->keys.keyring, public_key) != NULL;
    if (!admitted && may_log(port)) {
        log_warning("turned away %s, whose key is unknown or not meant for the %s port", address, door);
    }
    return admitted;
}

static bool on_message(void *context) {
    head_port_t *port = context;
    AUTO(received_clear) received_t received = listener_receive(port->bus, GATE_KEY_PROPERTY);
    if (received.credential) {
        follow_keyring(port);
        router_take_remote(port->router, received.connection, received.credential, received.frames, instant_now());
    }
    return received.connection;
}

head_port_t *head_port_new(uv_loop_t *loop, const char *dir, const host_conf_t *host, const credential_t *own,
                           router_t *router, char **error) {
    head_port_t *port = NEW(head_port_t);
    *port = (head_port_t){.dir = dir, .host = host, .own = own, .router = router, .keys = keyring_view_new(dir)};
    port->zmq = memory_check(zmq_ctx_new());
    port->gate = gate_new(loop, port->zmq, judge_key, port);
    port->backlog = backlog_new();
    port->bus = listener_new_router(port->zmq);
    port->bus_watch = socket_watch_new(loop, port->bus, on_message, port);
    uv_timer_init(loop, &port->tick);
    port->tick.data = port;
    uv_timer_start(&port->tick, on_tick, 0, TICK_MS);
    if (!head_address_parse(host->head, &port->address, error) || !read_keyring(port, error) ||
        !listen_on(port, port->bus, BUS_DOOR, port->address.port, error)) {
        head_port_destroy(&port);
    }
    return port;
}

static void on_closed(uv_handle_t *tick) {
    free(tick->data);
}

void head_port_destroy(head_port_t **port) {
    head_port_t *closing = TAKE(*port);
    if (!closing) {
        return;
    }
    close_publisher(closing);
    socket_watch_destroy(&closing->bus_watch);
    zmq_close(closing->bus);
    gate_destroy(&closing->gate);
    zmq_ctx_term(closing->zmq);
    backlog_destroy(&closing->backlog);
    keyring_view_clear(&closing->keys);
    head_address_clear(&closing->address);
    texts_free(&closing->monitor_keys);
    uv_close((uv_handle_t *)&closing->tick, on_closed);
}

delivery_t head_port_send(head_port_t *port, const char *connection, const envelope_t *envelope, bytes_t body,
                          size_t most_backlog_bytes) {
    return backlog_send(port->backlog, port->bus, connection, envelope, body, most_backlog_bytes);
}

void head_port_publish(head_port_t *port, const event_header_t *header, bytes_t body) {
    if (port->publisher) {
        listener_publish(port->publisher, header, body);
    }
}

typedef struct {
    const char *token_public_key;
    const join_request_t *request;
} redemption_t;

static bool redeem(keyring_t *keyring, void *context, char **error) {
    const redemption_t *redemption = context;
    return keyring_redeem(keyring, redemption->token_public_key, redemption->request, clock_wall_ms(), error);
}

bool head_port_redeem(head_port_t *port, const char *token_public_key, const join_request_t *request, char **error) {
    bool joined = keyring_file_edit(port->dir, redeem, &(redemption_t){token_public_key, request}, error);
    if (joined) {
        log_info("host %s has joined", request->name);
    } else if (may_log(port)) {
        log_warning("host %s may not join: %s", request->name, *error);
    }
    return joined;
}
