#pragma once

#include "controller/requests/call.h"

// Applies the results that are news, and tells the agent to forget them all.
void take_results(cluster_t *cluster, node_entry_t *node, const step_result_t *results);

// The job and step that `id` means, if that step is wanted on this node.
own_step_t *find_wanted_step(cluster_t *cluster, const node_entry_t *node, step_id_t id, job_entry_t **job);
