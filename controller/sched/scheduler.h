// Starting jobs, first come first served. A job that must wait is promised the nodes that it could use, so that no
// later job delays it; but one that waits for nodes that are down or drained holds nobody up.
#pragma once

#include "controller/sched/queue.h"

typedef struct {
    cluster_t *cluster;
    queue_t queue;

    // The cluster's counts of changes, as last acted on
    uint64_t layout_changes;
    uint64_t availability_changes;
    uint64_t room_changes;
} scheduler_t;

// Follows up all that has changed: reviews the touched jobs, and starts every job that can start.
void scheduler_settle(scheduler_t *scheduler);

// Before the cluster is destroyed.
void scheduler_clear(scheduler_t *scheduler);
