// ZeroMQ sockets in a libuv loop.
#pragma once

#include <stdbool.h>
#include <uv.h>

typedef struct socket_watch socket_watch_t;

// When the socket may have messages, calls `take` until that says that it found none.
socket_watch_t *socket_watch_new(uv_loop_t *loop, void *socket, bool (*take)(void *context), void *context);

// Call it before closing the socket. The memory goes on the loop's next turn.
void socket_watch_destroy(socket_watch_t **watch);
