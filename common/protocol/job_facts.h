// What follows from a job's record alone.
#pragma once

#include "common/protocol/job.h"

enum { MS_PER_S = 1000, MS_PER_MINUTE = 60 * MS_PER_S };

typedef enum {
    PHASE_WAITING,
    PHASE_ACTIVE, // it holds resources, whatever its state
    PHASE_SUCCEEDED,
    PHASE_FAILED,
    PHASE_COUNT,
} phase_t;

phase_t job_phase(const job_t *job);
bool job_is_finished(const job_t *job);
// Running or suspended, and not told to stop.
bool job_is_under_way(const job_t *job);
// Preemption has suspended it, and it will be resumed when its CPUs are free.
bool job_awaits_its_cpus(const job_t *job);
job_state_t job_shown_state(const job_t *job);
bool dependencies_can_never_be_met(const job_t *job);

// The array's id, or the job's own.
int64_t job_family_id(const job_t *job);
// The lowest of the record's array indices.
int64_t job_first_task(const job_t *job);
// 7, 7_3 or 7_[1-5]
char *job_name_for_commands(const job_t *job);

// These return NULL if there is none. A NULL `node` is any node.
share_t *job_find_share(const job_t *job, const char *node);
own_step_t *job_find_step(const job_t *job, int64_t number, const char *node);

// Of the CPUs that it holds there, those that --threads-per-core lets it use.
int64_t share_usable_cpus(const job_t *job, const share_t *share);

int64_t job_run_time_ms(const job_t *job, int64_t now_ms);
// When a started job's time limit runs out if it is not suspended again; 0 if it has none.
int64_t job_limit_time_ms(const job_t *job, int64_t now_ms);
// The last moment at which it can start and still meet its deadline; 0 if it has none.
int64_t request_latest_start_ms(const job_request_t *request);

// The names of its nodes as a host list: all, or only those that it still holds.
char *job_node_list(const job_t *job, bool held_only);
