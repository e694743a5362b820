// Holding jobs to the limits of their association, their QOS and their partition's QOS.
#pragma once

#include "controller/state/cluster.h"

typedef struct {
    char *reason;   // Slurm's word, such as QOSMaxCpuPerUserLimit
    char *sentence; // with the numbers
} bar_t;

void bar_clear(bar_t *bar);

// Whether a limit keeps the job from starting now in the partition: with the least that it needs if `shares` is NULL,
// else with those. The answer is the same for all jobs of one line. `bar` may be NULL.
bool quota_bars(cluster_t *cluster, const job_t *job, const partition_t *partition, const share_t *shares, bar_t *bar);
