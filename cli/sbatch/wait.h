// sbatch --wait
#pragma once

#include "common/bus/client.h"

// Returns when the job, or each task of `array` (as submitted; NULL for a plain job), has ended, with the highest of
// their exit statuses. One that did not complete counts as 1 at least.
bool wait_for_job(client_t *client, const submit_reply_t *submitted, const char *array, int *status,
                  problem_t *problem);
