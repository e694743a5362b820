#pragma once

#include "cli/sbatch/options.h"
#include "common/protocol/job_requests.h"

// Sends the submission, prints the outcome and waits, as the options say. False if it was not accepted, or the wait
// broke off; otherwise `*status` is what sbatch exits with.
bool submit(const sbatch_options_t *options, const submission_t *submission, int *status);
