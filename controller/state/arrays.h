// Splitting a record that stands for a range of an array's tasks.
#pragma once

#include "common/notation/index_set.h"
#include "controller/state/cluster.h"

// A record for just those of the job's tasks that are in `wanted`, or NULL if none is. That is `job` itself if all are;
// otherwise it is a new record with a new id, which the caller must change and announce.
job_entry_t *array_split(cluster_t *cluster, job_entry_t *job, const index_set_t *wanted);

// The same for its lowest task. A plain job is its own.
job_entry_t *array_split_first(cluster_t *cluster, job_entry_t *job);
