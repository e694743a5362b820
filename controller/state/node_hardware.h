// Whether a node has the hardware that slurm.conf says it has.
#pragma once

#include "controller/state/cluster.h"

// Drains a node whose agent has found less, and resumes one that was drained for a lack that is no more. It leaves
// node_announce to the caller.
void node_judge_hardware(cluster_t *cluster, node_entry_t *node);

// The same for each node whose agent is there, with the announcements.
void nodes_judge_hardware(cluster_t *cluster);
