// The SLURM_* variables from which a step learns about its job.
#pragma once

#include "common/protocol/job.h"
#include "common/protocol/settings.h"

// A list of NAME=VALUE. Those that do not apply are bare names, so that a job does not inherit them from the job that
// submitted it.
char **job_variables(const job_t *job, const own_step_t *step, const settings_t *settings);
