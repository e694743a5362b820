// What the sockets that a broker binds have in common, on ipc and on TCP.
#pragma once

#include "common/protocol/event.h"

// A message as a ROUTER gives it.
typedef struct {
    char *connection;
    char *credential; // what ZeroMQ knows of the sender; NULL if nothing
    bytes_t *frames;  // of a message with too many, only the first few
} received_t;

void received_clear(received_t *received);

// A ROUTER to use with backlog_send.
void *listener_new_router(void *zmq_context);

// Takes one message. The credential is the connection's property of that name.
received_t listener_receive(void *router, const char *credential_property);

// An XPUB, which drops events for a subscriber who has fallen far behind.
void *listener_new_publisher(void *zmq_context);
void listener_publish(void *publisher, const event_header_t *header, bytes_t body);

// An XPUB passes up what subscribers send, which would pile up unread. This is a handler for socket_watch_new.
bool listener_discard_subscription(void *publisher);
