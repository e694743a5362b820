// The head's TCP sockets: the bus, and the one on which monitors subscribe. It keeps the router's keyring current.
#pragma once

#include <uv.h>

#include "broker/routing/router.h"
#include "common/keys/credential.h"

typedef struct head_port head_port_t;

// All the arguments must outlive it.
head_port_t *head_port_new(uv_loop_t *loop, const char *dir, const host_conf_t *host, const credential_t *own,
                           router_t *router, char **error);
void head_port_destroy(head_port_t **port);

// Call it before routing a message from elsewhere, so that nothing goes to a key that has been revoked. It looks
// at most once in a turn of the loop; what comes from other hosts is always checked afresh.
void head_port_glance_at_keyring(head_port_t *port);

// For the router's wires.
delivery_t head_port_send(head_port_t *port, const char *connection, const envelope_t *envelope, bytes_t body,
                          size_t most_backlog_bytes);
void head_port_publish(head_port_t *port, const event_header_t *header, bytes_t body);
bool head_port_redeem(head_port_t *port, const char *token_public_key, const join_request_t *request, char **error);
