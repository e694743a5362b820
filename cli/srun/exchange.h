// srun's part in MPI: it passes notes among the servers on the step's nodes, and finds when ranks wait in vain.
// It is pure. Nodes are counted from 0 within the step.
#pragma once

#include "common/protocol/mpi.h"

typedef struct exchange exchange_t;

exchange_t *exchange_new(int64_t node_count, int64_t task_count);
void exchange_destroy(exchange_t **exchange);

// The next bytes of a node's stream.
void exchange_hear(exchange_t *exchange, int64_t node, bytes_t data);
// The next bytes for a node, which the caller frees. What goes to many nodes is kept once.
bool exchange_take(exchange_t *exchange, int64_t node, bytes_t *piece);

void exchange_note_exit(exchange_t *exchange, int64_t rank, bool has_failed);

// NULL, or why every task must be killed. Only the first cause counts.
const char *exchange_abort_cause(const exchange_t *exchange);
// What srun is to exit with after that; 0 leaves it to the tasks' ends.
int64_t exchange_abort_status(const exchange_t *exchange);
