// The absolute paths of a batch script's files, with the % patterns of --input, --output and --error filled in.
// Those that cannot be known yet (a waiting job's node, the index within a range of tasks) stay as they are. A job
// without a script has NULL for each.
#pragma once

#include "common/protocol/job.h"

char *job_input_path(const job_t *job);
char *job_output_path(const job_t *job);
char *job_error_path(const job_t *job);
