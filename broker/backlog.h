// Sending, with a bound in bytes on what waits for each peer.
//
// ZeroMQ's high-water mark counts messages and is one for all of a socket's peers: too low for a burst of orders, or
// too high for a client that asks for listings and reads none. So sockets have none, and this keeps count instead.
#pragma once

#include "broker/routing/router.h"

typedef struct backlog backlog_t;

backlog_t *backlog_new(void);

// Only after zmq_ctx_term, since ZeroMQ's thread reports to it.
void backlog_destroy(backlog_t **backlog);

// Sends [envelope][body] to the peer of a ROUTER that has this connection name, or on a DEALER if that is NULL.
delivery_t backlog_send(backlog_t *backlog, void *socket, const char *connection, const envelope_t *envelope,
                        bytes_t body, size_t most_bytes);

// A ROUTER's routing id, as text.
char *connection_name(const void *routing_id, size_t size);
