// A daemon's connection to its host's broker. It says hello on every connection, so a broker needs to remember nothing.
#pragma once

#include <uv.h>

#include "common/bus/message.h"

typedef struct service service_t;

typedef struct {
    // The hello has been sent. What was sent before may have been lost.
    void (*connected)(void *context);
    // The handler may take parts of the message.
    void (*received)(void *context, message_t *message);
    void *context;
} service_handlers_t;

service_t *service_new(uv_loop_t *loop, const char *dir, const hello_t *hello, service_handlers_t handlers,
                       char **error);

// Gives what has been sent a moment to leave.
void service_destroy(service_t **service);

// Never blocks. The message is dropped if there is no connection.
void service_send(service_t *service, const envelope_t *envelope, bytes_t body);
