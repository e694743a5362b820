#include "broker/listener.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zmq.h>

#include "broker/backlog.h"
#include "common/bus/message.h"
#include "common/limits.h"

enum { MOST_FRAMES_KEPT = 3, LONGEST_SUBSCRIPTION_BYTES = KIB };

void received_clear(received_t *received) {
    free(received->connection);
    free(received->credential);
    frames_free(&received->frames);
}

void *listener_new_router(void *zmq_context) {
    void *router = bus_socket_new(zmq_context, ZMQ_ROUTER);
    bus_socket_set(router, ZMQ_BACKLOG, SOMAXCONN);
    bus_socket_set(router, ZMQ_SNDHWM, 0);
    bus_socket_set(router, ZMQ_ROUTER_MANDATORY, true); // tells of a peer that has gone
    bus_socket_set(router, ZMQ_ROUTER_HANDOVER, true);  // a peer may be back before its going has been noticed
    return router;
}

received_t listener_receive(void *router, const char *credential_property) {
    received_t received = {0};
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    for (bool more = true; more && TEMP_FAILURE_RETRY(zmq_msg_recv(&frame, router, ZMQ_DONTWAIT)) >= 0;) {
        more = zmq_msg_more(&frame);
        if (!received.connection) {
            received.connection = connection_name(zmq_msg_data(&frame), zmq_msg_size(&frame));
            continue;
        }
        if (!received.frames) { // the routing id's frame has no properties
            received.credential = text_copy(zmq_msg_gets(&frame, credential_property));
        }
        if (arrlen(received.frames) < MOST_FRAMES_KEPT) {
            arrput(received.frames, bytes_copy(zmq_msg_data(&frame), zmq_msg_size(&frame)));
        }
    }
    zmq_msg_close(&frame);
    return received;
}

void *listener_new_publisher(void *zmq_context) {
    void *publisher = bus_socket_new(zmq_context, ZMQ_XPUB);
    int64_t most_bytes = LONGEST_SUBSCRIPTION_BYTES;
    zmq_setsockopt(publisher, ZMQ_MAXMSGSIZE, &most_bytes, sizeof most_bytes);
    bus_socket_set(publisher, ZMQ_BACKLOG, SOMAXCONN);
    bus_socket_set(publisher, ZMQ_SNDHWM, MAX_SUBSCRIBER_BACKLOG_EVENTS);
    return publisher;
}

void listener_publish(void *publisher, const event_header_t *header, bytes_t body) {
    const char *topic = text_or(header->topic, "");
    AUTO(bytes_free) bytes_t packed = record_pack(event_header_type(), header);
    TEMP_FAILURE_RETRY(zmq_send(publisher, topic, strlen(topic), ZMQ_DONTWAIT | ZMQ_SNDMORE));
    TEMP_FAILURE_RETRY(zmq_send(publisher, packed.data, packed.size, ZMQ_DONTWAIT | ZMQ_SNDMORE));
    TEMP_FAILURE_RETRY(zmq_send(publisher, body.data, body.size, ZMQ_DONTWAIT));
}

bool listener_discard_subscription(void *publisher) {
    AUTO(frames_free) bytes_t *frames = frames_receive(publisher);
    return frames;
}
