// Resuming the jobs that preemption has suspended.
#pragma once

#include "controller/state/cluster.h"

// Resumes one of the jobs whose CPUs are free again, if there is one. `ids` is a growing array, which loses the jobs
// that no longer await their CPUs.
bool resume_one(cluster_t *cluster, int64_t **ids);
