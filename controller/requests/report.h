#pragma once

#include "controller/requests/call.h"

// Applies the results that are news, and tells the agent to forget them all.
void take_results(cluster_t *cluster, node_entry_t *node, const step_result_t *results);

// What a job wants to be running on a node: one of its own steps, or a part of one of srun's. If nothing, no job is
// set.
typedef struct {
    job_entry_t *job;
    own_step_t *own;
    step_t *step;
    step_part_t *part;
} wanted_t;

wanted_t find_wanted_step(cluster_t *cluster, const node_entry_t *node, step_id_t id);
void wanted_step_ended(cluster_t *cluster, wanted_t wanted, const step_result_t *result);
