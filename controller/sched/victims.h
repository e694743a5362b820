// The running jobs that a bid may preempt.
#pragma once

#include "controller/sched/bid.h"

typedef struct {
    int64_t key; // its id
    job_entry_t *job;
    preempt_mode_t mode; // cancel, requeue or suspend
    int64_t grace_s;
    int64_t standing; // its partition's tier, or the priority of its QOS
    bool spent;       // it is already suspended or on its way out, so taking it costs nothing
    bool taken;       // an outlook sees the cluster without it
} victim_t;

typedef struct {
    victim_t *by_id;          // a hash map, with the jobs that lose least first
    int64_t next_exposure_ms; // when another job's PreemptExemptTime runs out; 0 for never
} victims_t;

// A quick test, which may say yes wrongly.
bool bid_may_preempt(const cluster_t *cluster, const bid_t *bid);

// Those on the bid's candidates. All are taken.
victims_t victims_find(cluster_t *cluster, const bid_t *bid);
void victims_clear(victims_t *victims);

#define EACH_VICTIM(victim, victims) \
    for (victim_t *victim = (victims)->by_id; victim && victim < (victims)->by_id + hmlen((victims)->by_id); victim++)

// NULL if that job is not one.
victim_t *victims_get(const victims_t *victims, int64_t job_id);

// What is done to a job of this partition when it is preempted, unless its QOS says otherwise.
preempt_mode_t partition_preempt_mode(const cluster_t *cluster, const partition_t *partition);
