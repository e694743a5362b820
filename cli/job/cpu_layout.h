// Options about sockets, cores and threads.
#pragma once

#include "cli/job/options.h"

option_handler_t set_layout_count;  // COUNT, MIN-MAX or *, at the row's offset
option_handler_t set_layout_counts; // SOCKETS[:CORES[:THREADS]]
option_handler_t set_layout_hint;

// Once all options are known: fills in the tasks that the counts imply, and what --hint comes to.
void cpu_layout_complete(job_options_t *options);
