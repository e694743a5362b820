// What the results of a node's steps say about the node.
//
// A launch that fails for want of the user or the work folder may be the node's fault or the job's. So when launches
// fail there one after another, the jobs are requeued to run elsewhere, and the node is drained once one of them has.
#pragma once

#include "common/protocol/agent.h"
#include "controller/state/cluster.h"

// To be called before the result is applied. `job` is NULL if it has given the step up.
void node_faults_review(cluster_t *cluster, node_entry_t *node, job_entry_t *job, const step_result_t *result);

// Puts a node that was drained for its full spool back in service.
void node_faults_spool_has_room(cluster_t *cluster, node_entry_t *node);
