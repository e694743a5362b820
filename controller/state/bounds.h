// What a node is told to hold a job to.
#pragma once

#include "common/protocol/containment.h"
#include "controller/state/cluster.h"

// For a step that has all that the job has on `node`, as the batch script does.
bounds_t job_bounds(const cluster_t *cluster, const job_t *job, const node_entry_t *node);

bounds_t step_bounds(const cluster_t *cluster, const job_t *job, const step_t *step, const step_part_t *part,
                     const node_entry_t *node);
