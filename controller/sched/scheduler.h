// Following up every change: reviewing jobs, the front pass, backfill, and resuming what preemption suspended.
#pragma once

#include "controller/sched/opening.h"
#include "controller/sched/plan.h"

// A pass of backfill, which can be put down and taken up again.
typedef struct {
    bool wanted;
    rank_t wanted_from; // lines before this one have nothing new to hope for

    bool under_way;
    uint64_t number;
    rank_t cursor;
    struct contender *contenders; // under bf_shortest_first, the lines that fit, to be tried when all are known
    struct vacancy *vacancies;    // each partition's free CPUs
} backfill_t;

typedef struct {
    cluster_t *cluster;
    queue_t queue;
    plan_t plan;
    backfill_t backfill;
    uint64_t round;      // of promises
    uint64_t upheavals;  // changes that can better any waiting job's prospects
    int64_t *suspended;  // the ids of the jobs that await their CPUs, and perhaps of some that have stopped
    int64_t exposure_ms; // when a job that a waiting one could preempt loses its exemption; 0 for never

    // The cluster's counts of changes, as last acted on
    uint64_t layout_changes;
    uint64_t availability_changes;
    uint64_t room_changes;
} scheduler_t;

void scheduler_init(scheduler_t *scheduler, cluster_t *cluster);
// Before the cluster is destroyed.
void scheduler_clear(scheduler_t *scheduler);

// Follows up all that has changed, and starts every job that can start; but a long pass of backfill is only begun.
void scheduler_settle(scheduler_t *scheduler);
// The same, and does some more of such a pass.
void scheduler_wake(scheduler_t *scheduler);

// When to wake it: now while a pass is under way, and 0 for never.
int64_t scheduler_next_alarm_ms(scheduler_t *scheduler);

// For the passes. Tries the head of the line in a timeline, and follows up what comes of it, which may free the line.
start_t scheduler_try(scheduler_t *scheduler, line_t *line, timeline_t *timeline, uint64_t round);
