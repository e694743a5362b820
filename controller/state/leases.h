// The controller's part in common/protocol/lease.h: what an srun or salloc holds is given back when it has gone, or
// when its host has been silent for SlurmdTimeout.
#pragma once

#include "controller/state/cluster.h"

// For a job (with NO_STEP) or step whose command has just been heard of. It is forgotten once it has no lease.
void leases_watch(cluster_t *cluster, int64_t job_id, int64_t number);

// To be called once a second. Silence is counted in calls, as that of nodes is.
void leases_count_second(cluster_t *cluster);

void leases_take_answer(cluster_t *cluster, const char *host, const lease_check_t *answer);
