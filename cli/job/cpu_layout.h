// Wishes about sockets, cores and threads. Placement does not heed them, so they pass only where no placement could
// go against them.
#pragma once

#include "cli/job/options.h"
#include "common/protocol/node.h"

option_handler_t set_layout_count;  // COUNT, MIN-MAX or *, at the row's offset
option_handler_t set_layout_counts; // SOCKETS[:CORES[:THREADS]]
option_handler_t set_layout_hint;

bool cpu_layout_is_named(const cpu_layout_t *layout);

// Fails, naming the option, if the job could be laid out otherwise on one of the nodes in the partitions that it names.
bool cpu_layout_check(const job_options_t *options, const node_row_t *nodes, char **error);
