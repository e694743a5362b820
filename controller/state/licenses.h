// The cluster's licenses. A job holds those that it asked for while it holds any node, even when it is suspended.
#pragma once

#include "controller/state/cluster.h"

// 0 for a name that Licenses= lacks.
int64_t licenses_total(const cluster_t *cluster, const char *name);
int64_t licenses_held(const cluster_t *cluster, const char *name);

// Brings the job's entry in the count of held licenses up to date with its record.
void licenses_follow(cluster_t *cluster, job_entry_t *job);
