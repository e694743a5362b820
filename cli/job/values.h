// Handlers for the rows of job options. Their target is a job_options_t.
#pragma once

#include "cli/job/options.h"

// Slurm's error for a value that cannot be read. Returns false.
bool reject_value(job_options_t *options, const option_t *option, char **error);

// These set the member at the row's offset.
option_handler_t set_memory;       // memory_option_t
option_handler_t set_size;         // megabytes
option_handler_t set_time_limit;   // minutes, or UNLIMITED
option_handler_t set_timestamp;    // milliseconds
option_handler_t set_yes_or_no;    // preference_t
option_handler_t set_file_pattern; // text

option_handler_t set_node_counts;
option_handler_t set_exclusive;
option_handler_t set_oversubscribe;
option_handler_t set_nice;
option_handler_t set_priority;
option_handler_t set_open_mode;
option_handler_t set_propagate;
option_handler_t set_warning_signal;
option_handler_t set_no_kill;

// For refused options: these let through a value that asks for nothing.
option_handler_t accept_empty;
option_handler_t accept_none; // also "none", and lists in which every count is 0: gpu:0
