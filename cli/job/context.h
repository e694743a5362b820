// What a job inherits from this process.
#pragma once

#include "cli/job/options.h"

// The environment that --export and its kin choose, the umask, and the resource limits of --propagate.
bool context_gather(const job_options_t *options, job_context_t *context, char **error);
