// From squeue's options to what the controller is asked.
#pragma once

#include "cli/squeue/options.h"

typedef struct {
    job_query_t jobs;
    bool matches_nothing; // a list is empty, or names only what no job can have; to the controller that is no filter
    bool names_tasks;     // one of the ids picks from an array
} queue_query_t;

// Fills in all but the fields. As in Slurm, an unknown user is complained of and skipped.
bool queue_query_build(queue_query_t *query, const squeue_options_t *options, char **error);
void queue_query_clear(queue_query_t *query);
