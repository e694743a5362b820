// The job state machine. Nothing else changes a job's state, times, shares or steps.
//
// An attempt runs: prologs on every node (if the site has one), then the batch script, then epilogs. Telling it to stop
// only records the cause; its state changes when the script has ended or is given up, and each node is given back when
// its last step has. A job that srun or salloc asked for has no script, and lasts until that command is done with it.
#pragma once

#include "controller/state/cluster.h"

// Stores and announces a change to the job's record, which is then reindexed and reviewed.
void job_announce(cluster_t *cluster, job_entry_t *job, topic_t topic);

// Whether nothing but resources and limits keeps a waiting job from starting.
bool job_is_eligible(const job_t *job, int64_t now_ms);

// What placement found for a job.
typedef struct {
    const char *partition;
    const char *reservation;    // or NULL
    int64_t time_limit_minutes; // as asked, or down to --time-min
    int64_t priority;
    share_t *shares;
    int64_t memory_per_cpu_mb;
    bool backfilled;
} allocation_t;

// Takes the allocation's shares. The job must be waiting, and a single task.
void job_start(cluster_t *cluster, job_entry_t *job, allocation_t *allocation);

// Ends a pending job, or a range of tasks, that will never run. `reason` may be NULL.
void job_withdraw(cluster_t *cluster, job_entry_t *job, job_state_t state, const char *reason);

// For a running or suspended job. A cancellation replaces any earlier cause, and a requeue any other (a script may
// requeue itself when its time runs out).
void job_stop(cluster_t *cluster, job_entry_t *job, stop_cause_t cause);

// Puts a finished job back in the queue.
void job_revive(cluster_t *cluster, job_entry_t *job);

// Suspends or stops a job that is under way. With `grace_s`, its steps get SIGTERM now and it is stopped that much
// later.
void job_preempt(cluster_t *cluster, job_entry_t *job, preempt_mode_t mode, int64_t grace_s);

void job_suspend(cluster_t *cluster, job_entry_t *job);
void job_resume(cluster_t *cluster, job_entry_t *job);

// `step` is one of the job's own.
void job_step_ended(cluster_t *cluster, job_entry_t *job, own_step_t *step, const step_result_t *result);

// The node never got the order to launch `step`.
void job_step_missed(cluster_t *cluster, job_entry_t *job, own_step_t *step);

job_stage_t job_stage(const job_t *job);

// For a job without a script that is ready: what ran in it has ended so.
void job_finish(cluster_t *cluster, job_entry_t *job, const step_result_t *result);

// For steps.c. One of srun's steps has started; or has no process left on `node`, and is `ended` if none elsewhere.
void job_step_started(cluster_t *cluster, job_entry_t *job, const step_t *step);
void job_tasks_ended(cluster_t *cluster, job_entry_t *job, node_entry_t *node, const step_t *ended);

// Gives up all that the job has on the node.
void job_lose_node(cluster_t *cluster, job_entry_t *job, node_entry_t *node);

// Enters a job that was read from the store in its nodes' ledgers.
void job_claim_shares(cluster_t *cluster, job_entry_t *job);
