// Jobs that wait for other jobs. One that has left the queue is judged by how it really ended.
#pragma once

#include "common/protocol/problem.h"
#include "controller/state/cluster.h"

// Fills in the dependencies of `job`, which need not be in the table yet, from its request. Refuses ids that were never
// given out, and circles.
bool dependencies_resolve(cluster_t *cluster, job_t *job, problem_t *problem);

// Has the job touched whenever one that it waits for moves on.
void dependencies_watch(cluster_t *cluster, const job_entry_t *job);

// Drops those that are met and marks those that never will be. Returns whether that changed the record.
// `*recheck_ms` is set if one will be met by the clock alone.
bool dependencies_update(cluster_t *cluster, job_entry_t *job, int64_t *recheck_ms);

// For a job with new dependencies: frees the tasks whose aftercorr counterparts have already finished.
void dependencies_catch_up(cluster_t *cluster, job_entry_t *job);

// Touches the jobs that wait for `job`, whose phase has changed.
void dependencies_tell_of(cluster_t *cluster, const job_entry_t *job);

// Nothing with this id is left in the queue.
void dependencies_forget(cluster_t *cluster, int64_t id);
