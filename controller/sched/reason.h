// Why a job waits, or why it ended, in Slurm's words.
#pragma once

#include "controller/sched/scheduler.h"
#include "controller/sched/standing.h"

// The scheduler must be settled.
char *job_reason(scheduler_t *scheduler, job_entry_t *job);

// What keeps a waiting job back however idle the cluster is: a hold, a dependency, --begin or a throttle. Else NULL.
const char *job_own_obstacle(const cluster_t *cluster, const job_entry_t *job);

// The ticket with which the job stands best; NULL if it has none.
ticket_t *job_best_ticket(scheduler_t *scheduler, const job_entry_t *job, standing_t *standing);

// For a line that is barred.
bar_t line_bar(cluster_t *cluster, line_t *line);
