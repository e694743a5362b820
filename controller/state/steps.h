// The steps that srun runs within a job. Nothing else changes their records. A step that has ended leaves its job, and
// is in the history.
#pragma once

#include "controller/state/cluster.h"

// Takes what `record` holds, whose parts must lie in the job's shares, and launches it.
const step_t *step_start(cluster_t *cluster, job_entry_t *job, step_t *record);

// The same for one that was read from the store, and so has been launched.
void step_recover(cluster_t *cluster, step_t *record);

// Only the first cause counts.
void step_stop(cluster_t *cluster, step_t *step, stop_cause_t cause);
void steps_stop_all(cluster_t *cluster, job_entry_t *job, stop_cause_t cause);

// Its srun has gone.
void step_abandon(cluster_t *cluster, step_t *step);

// Either may end the step, which is then freed.
void step_part_ended(cluster_t *cluster, job_entry_t *job, step_t *step, step_part_t *part,
                     const step_result_t *result);
// The node never got the order to launch it.
void step_part_missed(cluster_t *cluster, job_entry_t *job, step_t *step, step_part_t *part);

// Gives up the parts of the job's steps on the node. The job is not told.
void steps_lose_node(cluster_t *cluster, job_entry_t *job, node_entry_t *node);

// Stops those that are past their own time limits, and returns when the next will be, or 0.
int64_t steps_review(cluster_t *cluster, job_entry_t *job);

// These return NULL if there is none that runs.
step_t *steps_find(const job_entry_t *job, int64_t number);
step_part_t *step_running_part(const step_t *step, const char *node);

bool steps_run_on(const job_entry_t *job, const char *node);

// What srun is told of a step that runs, or that has ended lately; else false. `news` borrows.
bool step_find_news(cluster_t *cluster, step_id_t id, step_news_t *news);
