// squeue --json, in the layout of Slurm 22.05.
#pragma once

#include <stdio.h>

#include "common/bus/client.h"

// Asks for the jobs of `query`, with every field, and prints them.
bool queue_print_json(client_t *client, const job_query_t *query, bool matches_nothing, FILE *stream,
                      problem_t *problem);
