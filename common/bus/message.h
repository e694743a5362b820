// Messages on and off ZeroMQ sockets.
#pragma once

#include "common/protocol/envelope.h"

typedef struct {
    envelope_t envelope;
    bytes_t body;
} message_t;

void message_clear(message_t *message);

// Queues [envelope][body] without blocking. False if the socket would not take it.
bool message_send(void *socket, const envelope_t *envelope, bytes_t body);

// Every frame of the next message, as a growing array; NULL if none is waiting.
bytes_t *frames_receive(void *socket);
void frames_free(bytes_t **frames);

// Takes the next message from a DEALER, skipping any that is malformed. False if none is waiting.
bool message_receive(void *socket, message_t *message);

// A socket that does not linger, takes frames up to MAX_FRAME_BYTES, and reconnects within milliseconds.
void *bus_socket_new(void *context, int type);
void bus_socket_set(void *socket, int option, int value);
void bus_socket_set_text(void *socket, int option, const char *value);

// A PAIR socket on which ZeroMQ tells of `events` on `socket`, and the event in the next such message (0 if none).
void *socket_monitor_new(void *zmq_context, void *socket, int events);
int socket_monitor_receive(void *monitor);

// Gives a DEALER a routing id that nobody can guess. ZeroMQ's own ids count up, and start again with each broker, so a
// reply meant for one client could reach another.
void bus_socket_name_randomly(void *socket);
