#include "common/bus/message.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#include "common/host/random.h"
#include "common/limits.h"

enum { FIRST_RECONNECT_MS = 5, LONGEST_RECONNECT_MS = 200 };

void message_clear(message_t *message) {
    envelope_clear(&message->envelope);
    bytes_free(&message->body);
}

bool message_send(void *socket, const envelope_t *envelope, bytes_t body) {
    AUTO(bytes_free) bytes_t packed = record_pack(envelope_type(), envelope);
    return TEMP_FAILURE_RETRY(zmq_send(socket, packed.data, packed.size, ZMQ_DONTWAIT | ZMQ_SNDMORE)) >= 0 &&
           TEMP_FAILURE_RETRY(zmq_send(socket, body.data, body.size, ZMQ_DONTWAIT)) >= 0;
}

bytes_t *frames_receive(void *socket) {
    bytes_t *frames = NULL;
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    for (bool more = true; more && TEMP_FAILURE_RETRY(zmq_msg_recv(&frame, socket, ZMQ_DONTWAIT)) >= 0;) {
        arrput(frames, bytes_copy(zmq_msg_data(&frame), zmq_msg_size(&frame)));
        more = zmq_msg_more(&frame);
    }
    zmq_msg_close(&frame);
    return frames;
}

void frames_free(bytes_t **frames) {
    EACH(frame, *frames) {
        bytes_free(frame);
    }
    arrfree(*frames);
}

bool message_receive(void *socket, message_t *message) {
    for (;;) {
        AUTO(frames_free) bytes_t *frames = frames_receive(socket);
        if (!frames) {
            return false;
        }
        AUTO_FREE char *error = NULL;
        if (arrlen(frames) == 2 && record_unpack(envelope_type(), frames[0], &message->envelope, &error)) {
            message->body = TAKE(frames[1]);
            return true;
        }
        message_clear(message);
    }
}

void bus_socket_set(void *socket, int option, int value) {
    int result = zmq_setsockopt(socket, option, &value, sizeof value);
    assert(result == 0);
}

void bus_socket_set_text(void *socket, int option, const char *value) {
    int result = zmq_setsockopt(socket, option, value, strlen(value));
    assert(result == 0);
}

void *bus_socket_new(void *context, int type) {
    void *socket = zmq_socket(context, type);
    if (!socket) {
        fprintf(stderr, "%s: cannot make a socket: %s\n", program_invocation_short_name, zmq_strerror(errno));
        exit(EXIT_FAILURE);
    }
    int64_t most_bytes = MAX_FRAME_BYTES;
    zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &most_bytes, sizeof most_bytes);
    bus_socket_set(socket, ZMQ_LINGER, 0);
    bus_socket_set(socket, ZMQ_RECONNECT_IVL, FIRST_RECONNECT_MS);
    bus_socket_set(socket, ZMQ_RECONNECT_IVL_MAX, LONGEST_RECONNECT_MS);
    return socket;
}

void *socket_monitor_new(void *zmq_context, void *socket, int events) {
    AUTO_FREE char *endpoint = text_format("inproc://monitor-%p", socket);
    zmq_socket_monitor(socket, endpoint, events);
    void *monitor = bus_socket_new(zmq_context, ZMQ_PAIR);
    zmq_connect(monitor, endpoint);
    return monitor;
}

int socket_monitor_receive(void *monitor) {
    AUTO(frames_free) bytes_t *frames = frames_receive(monitor);
    uint16_t event = 0;
    if (frames) {
        memcpy(&event, frames[0].data, sizeof event);
    }
    return event;
}

void bus_socket_name_randomly(void *socket) {
    AUTO_FREE char *name = random_name();
    bus_socket_set_text(socket, ZMQ_ROUTING_ID, name);
}
