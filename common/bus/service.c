#include "common/bus/service.h"

#include <zmq.h>

#include "common/bus/socket_watch.h"
#include "common/host/cluster_dir.h"

enum { FAREWELL_MS = 500 };

struct service {
    void *zmq;
    void *socket;
    void *monitor;
    socket_watch_t *socket_watch;
    socket_watch_t *monitor_watch;
    bytes_t hello;
    service_handlers_t handlers;
    bool connected;
};

void service_send(service_t *service, const envelope_t *envelope, bytes_t body) {
    if (service->connected) {
        message_send(service->socket, envelope, body);
    }
}

static bool on_message(void *context) {
    service_t *service = context;
    AUTO(message_clear) message_t message = {0};
    if (!message_receive(service->socket, &message)) {
        return false;
    }
    service->handlers.received(service->handlers.context, &message);
    return true;
}

static bool on_connection_event(void *context) {
    service_t *service = context;
    int event = socket_monitor_receive(service->monitor);
    service->connected = event ? event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED : service->connected;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
        service_send(service, &(envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_HELLO}, service->hello);
        service->handlers.connected(service->handlers.context);
    }
    return event;
}

service_t *service_new(uv_loop_t *loop, const char *dir, const hello_t *hello, service_handlers_t handlers,
                       char **error) {
    AUTO_FREE char *endpoint = cluster_dir_endpoint(dir, REQUEST_SOCKET, error);
    if (!endpoint) {
        return NULL;
    }
    service_t *service = NEW(service_t);
    service->handlers = handlers;
    service->hello = record_pack(hello_type(), hello);
    service->zmq = memory_check(zmq_ctx_new());
    service->socket = bus_socket_new(service->zmq, ZMQ_DEALER);
    bus_socket_set(service->socket, ZMQ_SNDHWM,
                   0); // the broker always reads, and a dropped order costs a reconciliation
    service->monitor =
        socket_monitor_new(service->zmq, service->socket, ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
    service->socket_watch = socket_watch_new(loop, service->socket, on_message, service);
    service->monitor_watch = socket_watch_new(loop, service->monitor, on_connection_event, service);
    bus_socket_name_randomly(service->socket);
    zmq_connect(service->socket, endpoint);
    return service;
}

void service_destroy(service_t **service) {
    service_t *closing = TAKE(*service);
    if (!closing) {
        return;
    }
    socket_watch_destroy(&closing->socket_watch);
    socket_watch_destroy(&closing->monitor_watch);
    zmq_socket_monitor(closing->socket, NULL, 0);
    bus_socket_set(closing->socket, ZMQ_LINGER, closing->connected ? FAREWELL_MS : 0);
    zmq_close(closing->monitor);
    zmq_close(closing->socket);
    zmq_ctx_term(closing->zmq);
    bytes_free(&closing->hello);
    free(closing);
}
