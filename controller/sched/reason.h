// Why a job waits, or why it ended, in Slurm's words.
#pragma once

#include "controller/sched/scheduler.h"

// The scheduler must be settled.
char *job_reason(scheduler_t *scheduler, job_entry_t *job);
