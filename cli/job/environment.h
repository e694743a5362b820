#pragma once

#include "cli/job/options.h"

// Fills in the context's `environment` and `login_environment`: the variables that --export and --export-file choose,
// and those SLURM_* variables that tell of options which the controller never sees. It adds the others at launch.
bool environment_gather(const job_options_t *options, job_context_t *context, char **error);
