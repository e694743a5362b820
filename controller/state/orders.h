// Orders to agents. One that cannot be sent is not kept: registration works out from the jobs what is still wanted.
#pragma once

#include "controller/state/cluster.h"

// Numbers the order and sends it, if the node has a session. What it points to is only lent.
void order_send(cluster_t *cluster, node_entry_t *node, order_t order);

// The same, about one of a job's steps and to that step's node.
void order_step(cluster_t *cluster, const job_t *job, const own_step_t *step, order_t order);
void order_launch(cluster_t *cluster, const job_t *job, const own_step_t *step);

// To the job's batch script, if that is running.
void order_batch_step(cluster_t *cluster, const job_t *job, order_t order);

// Has a step that no job wants killed. The node takes no work until it has gone.
void order_stray_killed(cluster_t *cluster, node_entry_t *node, step_id_t step);

step_id_t step_id_of(const job_t *job, const own_step_t *step);
bool step_ids_equal(step_id_t a, step_id_t b);

// Stops or continues the job's processes, as its state says.
void order_run_state(cluster_t *cluster, const job_t *job);

// Whether a launch leaves what is in the job's output files.
bool job_appends_output(const cluster_t *cluster, const job_t *job);
