// Why a job waits, or why it ended, in Slurm's words.
#pragma once

#include "controller/sched/scheduler.h"

// The scheduler must be settled.
char *job_reason(scheduler_t *scheduler, job_entry_t *job);

// What keeps a waiting job back however idle the cluster is: a hold, a dependency, --begin or a throttle. Else NULL.
const char *job_own_obstacle(const cluster_t *cluster, const job_entry_t *job);
