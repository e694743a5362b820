// Reads srun's command line and environment, and settles what they mean together.
#pragma once

#include "cli/srun/options.h"
#include "common/protocol/step_requests.h"

// After a failure, `error` is NULL if getopt has spoken.
bool srun_read_options(int argc, char **argv, srun_options_t *options, char **error);

// What to ask for: a job, if srun runs in none; and the step, less its job's id.
job_request_t srun_job_request(const srun_options_t *options);
step_request_t srun_step_request(const srun_options_t *options);
