// When and where a request would start if the running jobs used all their time. Waiting jobs are not counted.
#pragma once

#include "controller/sched/placement.h"

typedef struct {
    int64_t start_time_ms;
    const partition_entry_t *partition;
    portion_t *portions;
} forecast_t;

// False if it cannot start in any of its partitions on the nodes that now take work.
bool forecast_start(cluster_t *cluster, const job_request_t *request, forecast_t *forecast);
void forecast_clear(forecast_t *forecast);
