// ZeroMQ sockets in a libuv loop.
#pragma once

#include <uv.h>

typedef struct socket_watch socket_watch_t;

// Calls `readable`, which must take one message, for as long as the socket has any.
socket_watch_t *socket_watch_new(uv_loop_t *loop, void *socket, void (*readable)(void *context), void *context);

// Call it before closing the socket. The memory goes on the loop's next turn.
void socket_watch_destroy(socket_watch_t **watch);
