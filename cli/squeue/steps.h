// squeue --steps
#pragma once

#include "cli/squeue/report.h"

// Builds the report's table, and narrows its query to the jobs of the steps that are named.
bool queue_steps_prepare(queue_report_t *report, char **error);

bool queue_steps_print(client_t *client, const queue_report_t *report, FILE *stream, problem_t *problem);
