// The SLURM_* variables from which a step learns about its job.
#pragma once

#include "common/protocol/job.h"
#include "common/protocol/settings.h"
#include "common/protocol/step.h"

// A list of NAME=VALUE. Those that do not apply are bare names, so that a job does not inherit them from the job that
// submitted it.
char **job_variables(char *const *common, const job_t *job, const own_step_t *step, const settings_t *settings);
// Those that are the same on every node, and take as long to work out as the job is wide.
char **job_common_variables(const job_t *job, const settings_t *settings);

// The same for the command that salloc runs.
char **allocation_variables(const job_t *job, const settings_t *settings);

// The same for srun's tasks: first what is true on every node, and from that the whole list for one.
char **step_variables(const job_t *job, const step_t *step, const settings_t *settings);
char **step_part_variables(char *const *common, const job_t *job, const step_t *step, const step_part_t *part,
                           const settings_t *settings);
