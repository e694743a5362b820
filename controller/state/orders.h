// Orders to agents. One that cannot be sent is not kept: registration works out from the jobs what is still wanted.
#pragma once

#include "controller/state/cluster.h"

// Numbers the order and sends it, if the node has a session. What it points to is only lent.
void order_send(cluster_t *cluster, node_entry_t *node, order_t order);

// A node whose step has ended is mostly sent another at once. So this goes with its next order, or at orders_flush.
void order_forgetting(cluster_t *cluster, node_entry_t *node, step_id_t step);
void orders_flush(cluster_t *cluster);

// The same, about one of a job's steps and to that step's node.
void order_step(cluster_t *cluster, const job_t *job, const own_step_t *step, order_t order);
// `*common` starts as NULL, and keeps what launches of the job on several nodes share. The caller frees it.
void order_launch(cluster_t *cluster, const job_t *job, const own_step_t *step, char ***common);

// To the job's batch script, if that is running.
void order_batch_step(cluster_t *cluster, const job_t *job, order_t order);

// To every running part of one of srun's steps, or only to `part`.
void order_tasks(cluster_t *cluster, const step_t *step, const step_part_t *part, order_t order);
void order_tasks_launched(cluster_t *cluster, const job_t *job, const step_t *step, const step_part_t *part);

// To the job's script and its steps. A signal goes only to those that its target means.
void order_job_processes(cluster_t *cluster, const job_entry_t *job, order_t order);

// Has a step that no job wants killed. The node takes no work until it has gone.
void order_stray_killed(cluster_t *cluster, node_entry_t *node, step_id_t step);

step_id_t step_id_of(const job_t *job, const own_step_t *step);

// Whether a launch leaves what is in the job's output files.
bool job_appends_output(const cluster_t *cluster, const job_t *job);

// Pauses or continues the job's processes, as its state says.
order_t run_state_order(const job_t *job);
// For a step that has a cause to stop.
order_t step_stop_order(const step_t *step);
