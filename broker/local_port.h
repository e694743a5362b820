// The unix sockets through which this host's commands and daemons reach the bus. Any user may connect.
#pragma once

#include <uv.h>

#include "broker/routing/router.h"

typedef struct local_port local_port_t;

// Gets each message, with the ids that the kernel gives for its sender.
typedef void local_handler_t(void *context, const char *connection, local_peer_t peer, const bytes_t *frames);

// Told whether anything subscribes to events, when that may have changed.
typedef void interest_handler_t(void *context, bool has_subscribers);

// The caller must hold the broker's pid file: binding takes the sockets from whoever has them.
local_port_t *local_port_new(uv_loop_t *loop, const char *dir, local_handler_t *handler,
                             interest_handler_t *interest_changed, void *context, char **error);
void local_port_destroy(local_port_t **port);

delivery_t local_port_send(local_port_t *port, const char *connection, const envelope_t *envelope, bytes_t body,
                           size_t most_backlog_bytes);
void local_port_publish(local_port_t *port, const event_header_t *header, bytes_t body);
