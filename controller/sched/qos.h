// What a job's QOS means beside its limits: for preemption, and for the rules of partitions.
#pragma once

#include "controller/state/cluster.h"

// NULL if it has none, or names one that does not exist.
const qos_t *job_qos(const cluster_t *cluster, const job_t *job);

bool qos_preempts_any(const cluster_t *cluster, const job_t *job);
bool qos_may_preempt(const cluster_t *cluster, const job_t *job, const job_t *victim);
// Under preempt/qos, how many other QOS it can preempt, itself or through them: more than any of those can. Else 0.
int64_t qos_count_beneath(const cluster_t *cluster, const job_t *job);

// The partition without the limits that the flags of the request's QOS lift. It borrows from `partition`.
partition_t qos_lift_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *partition);
