// Serves PMI-1 and PMI-2 to the tasks of one node: a space of keys that all ranks see after a barrier. It is pure.
#pragma once

#include "nodeagent/mpi/world.h"

typedef struct pmi_server pmi_server_t;

// Arguments are lent.
typedef struct {
    void (*answer)(void *context, int64_t local_rank, const char *text);
    void (*tell_srun)(void *context, const note_t *note);
    void *context;
} pmi_effects_t;

// The world must outlive it.
pmi_server_t *pmi_server_new(const mpi_world_t *world, pmi_effects_t effects);
void pmi_server_destroy(pmi_server_t **server);

greeting_t pmi_server_greeting(const pmi_server_t *server, int64_t local_rank);

// For mpi_serve.
mpi_handlers_t pmi_server_handlers(pmi_server_t *server);
