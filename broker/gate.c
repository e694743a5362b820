#include "broker/gate.h"

#include <assert.h>
#include <string.h>
#include <zmq.h>

#include "common/bus/message.h"
#include "common/bus/socket_watch.h"

#define ZAP_ENDPOINT "inproc://zeromq.zap.01"

enum { OPTION_ZAP_ENFORCE_DOMAIN = 93 }; // zmq.h names it only as a draft

// The frames of a request, by ZeroMQ's RFC 27.
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_ADDRESS, ZAP_ROUTING_ID, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAME_COUNT };

struct gate {
    void *socket;
    socket_watch_t *watch;
    gate_judge_t *judge;
    void *context;
};

static bool on_request(void *context) {
    gate_t *gate = context;
    AUTO(frames_free) bytes_t *request = frames_receive(gate->socket);
    if (!request) {
        return false;
    }
    char public_key[KEY_TEXT_LENGTH + 1] = "";
    bool admitted = arrlen(request) == ZAP_FRAME_COUNT && request[ZAP_KEY].size == KEY_BYTES &&
                    zmq_z85_encode(public_key, (const uint8_t *)request[ZAP_KEY].data, KEY_BYTES) &&
                    gate->judge(gate->context, request[ZAP_DOMAIN].data, public_key, request[ZAP_ADDRESS].data);
    const char *reply[] = {
        request[ZAP_VERSION].data, request[ZAP_ID].data, admitted ? "200" : "400", "", public_key, ""};
    for (size_t index = 0; index < COUNT_OF(reply); index++) {
        zmq_send(gate->socket, reply[index], strlen(reply[index]), index + 1 < COUNT_OF(reply) ? ZMQ_SNDMORE : 0);
    }
    return true;
}

gate_t *gate_new(uv_loop_t *loop, void *zmq_context, gate_judge_t *judge, void *context) {
    gate_t *gate = NEW(gate_t);
    *gate = (gate_t){.socket = bus_socket_new(zmq_context, ZMQ_REP), .judge = judge, .context = context};
    int result = zmq_bind(gate->socket, ZAP_ENDPOINT);
    assert(result == 0);
    gate->watch = socket_watch_new(loop, gate->socket, on_request, gate);
    return gate;
}

void gate_destroy(gate_t **gate) {
    gate_t *closing = TAKE(*gate);
    if (closing) {
        socket_watch_destroy(&closing->watch);
        zmq_close(closing->socket);
        free(closing);
    }
}

void gate_guard(void *socket, const char *door, const credential_t *own) {
    bus_socket_set_text(socket, ZMQ_ZAP_DOMAIN, door);
    bus_socket_set(socket, OPTION_ZAP_ENFORCE_DOMAIN, true);
    bus_socket_set(socket, ZMQ_CURVE_SERVER, true);
    bus_socket_set_text(socket, ZMQ_CURVE_SECRETKEY, own->secret_key);
}
