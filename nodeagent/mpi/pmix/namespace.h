// Tells libpmix about the step: its nodes, its ranks, and which of them may connect here.
#pragma once

#include <pmix.h>
#include <pmix_server.h>

#include "nodeagent/mpi/world.h"

pmix_proc_t namespace_process(const mpi_world_t *world, pmix_rank_t rank);

// Starts the library's server, and registers the step and the tasks on this node.
bool namespace_open(const mpi_world_t *world, pmix_server_module_t *module, char **error);

// What leads a task to that server.
greeting_t namespace_greeting(const mpi_world_t *world, int64_t local_rank);
