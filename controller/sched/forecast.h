// What would become of a job that is only thought of, if it were submitted now.
#pragma once

#include "controller/sched/scheduler.h"

typedef struct {
    slot_t slot;
    const partition_t *partition;
} forecast_t;

// Its place at the end of the plan, or after the jobs that would go before it. False if it cannot start in any of its
// partitions on the nodes that now take work. The job must have been admitted.
bool forecast_start(scheduler_t *scheduler, const job_t *job, forecast_t *forecast);
void forecast_clear(forecast_t *forecast);

// The cluster as it would be without one waiting job, for trying others in its place.
typedef struct {
    scheduler_t *scheduler;
    plan_t plan;
    uint64_t round;
    bool is_certain; // no other job would start as that one left
} rehearsal_t;

rehearsal_t rehearsal_without(scheduler_t *scheduler, const job_entry_t *job);
void rehearsal_clear(rehearsal_t *rehearsal);

// Whether the job is sure to start at once, from the end of the queue and without preempting any.
bool rehearsal_starts(rehearsal_t *rehearsal, const job_t *job);
