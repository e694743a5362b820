// The keys of scontrol update that change a job.
#pragma once

#include "cli/scontrol/words.h"
#include "common/protocol/job_requests.h"

// Adds one KEY=VALUE to the update, or prints why not.
bool job_keys_apply(job_update_t *update, const assignment_t *assignment);
