// The agent's end of a socket to its launcher or to a holder. It never blocks.
#pragma once

#include <uv.h>

#include "nodeagent/wire.h"

typedef struct channel channel_t;

// Either handler may destroy the channel.
typedef struct {
    const record_type_t *incoming;
    void (*received)(void *context, const void *record);
    void (*closed)(void *context);
    void *context;
} channel_handlers_t;

// Takes over `socket`.
channel_t *channel_new(uv_loop_t *loop, int socket, channel_handlers_t handlers);
void channel_destroy(channel_t **channel);

// If the peer has gone, the record is dropped, and `closed` follows.
void channel_send(channel_t *channel, const record_type_t *type, const void *record);
// How much of what was sent the peer has not yet made room for.
size_t channel_backlog_bytes(const channel_t *channel);
