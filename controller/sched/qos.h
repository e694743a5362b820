// What a job's QOS means for preemption.
#pragma once

#include "common/protocol/accounts.h"
#include "controller/state/cluster.h"

// NULL if it has none, or names one that does not exist.
const qos_t *job_qos(const cluster_t *cluster, const job_t *job);

bool qos_preempts_any(const cluster_t *cluster, const job_t *job);
bool qos_may_preempt(const cluster_t *cluster, const job_t *job, const job_t *victim);
