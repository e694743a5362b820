// A host's broker: its sockets, wired to the router.
#pragma once

#include <uv.h>

typedef struct broker broker_t;

// Listens, and dials the head, as DIR/host.conf says. `dir` must outlive it.
broker_t *broker_new(uv_loop_t *loop, const char *dir, char **error);

// The loop must turn once more afterwards.
void broker_destroy(broker_t **broker);
