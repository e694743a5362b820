// Reaching the head from another host: CURVE over TCP.
#pragma once

#include "common/keys/credential.h"
#include "common/protocol/problem.h"

#define HEAD_ADDRESS_FIELDS(F)                                                 \
    F(TEXT, host, "A name or an IPv4 address, or an IPv6 address in brackets") \
    F(INT, port, "The bus's")
RECORD_TYPE(head_address, HEAD_ADDRESS_FIELDS);

// From HOST or HOST:PORT.
bool head_address_parse(const char *text, head_address_t *address, char **error);
char *head_address_format(const head_address_t *address);

// Connects, and after every disconnection looks the name up and connects again. Only the holder of the head's key can
// complete the handshake.
void dial_head(void *socket, const head_address_t *head, int port_offset, const credential_t *credential);

// Has the kernel give up a connection whose other end has vanished.
void tcp_keep_alive(void *socket);

// What a socket monitor must report for the next two.
#define DIAL_EVENTS                                                                             \
    (ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | \
     ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL)

// A connection's state is the latest event that says something, from 0 at the start.
int dial_state_after(int state, int event);

// Why a connection in that state does not work.
void dial_explain(const head_address_t *head, int state, problem_t *problem);
