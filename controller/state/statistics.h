// Counting, for sdiag and for metrics. The scheduler adds to cycles.count, cycles.tried and jobs.backfilled itself.
#pragma once

#include "controller/state/cluster.h"

// For differences only. It stands still in a world that has no stopwatch.
int64_t statistics_now_us(const cluster_t *cluster);

void statistics_count_job(cluster_t *cluster, const job_entry_t *job, topic_t topic);
void statistics_count_request(cluster_t *cluster, const char *verb, int64_t uid, int64_t start_us);

// Shares the time since `start_us` among the cycles that have been counted since there were `earlier_count`.
void statistics_time_cycles(cluster_t *cluster, int64_t earlier_count, int64_t start_us);
