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

// Whether the partition's AllowAccounts and DenyAccounts, or its AllowQos and DenyQos, keep the job out.
bool partition_bars_account(const cluster_t *cluster, const job_t *job, const partition_t *partition, bar_t *bar);
bool partition_bars_qos(const job_t *job, const partition_t *partition, bar_t *bar);

// Whether a limit keeps the job out of the queue: one on submitted jobs or, under DenyOnLimit, one that it would break
// even alone. `queued` is the job as it is now, if it is being changed.
bool quota_refuses(cluster_t *cluster, const job_t *job, const job_entry_t *queued, const partition_t *partition,
                   bar_t *bar);

// The longest time limit that the job may have there, or UNLIMITED.
int64_t quota_longest_minutes(const cluster_t *cluster, const job_t *job, const partition_t *partition);

// Whether the job gains priority by waiting only once it has an `accrue_time_ms`.
bool quota_bounds_accruing(const cluster_t *cluster, const job_t *job);

// To be called often. Now and then it stops the jobs whose group has used up its minutes, and lets waiting jobs accrue.
void quota_patrol(cluster_t *cluster);
