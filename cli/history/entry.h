// One line of the history: an attempt of a job, or one of its steps. What the accounting commands say of it is worked
// out here.
#pragma once

#include "common/protocol/history.h"

// What holds for a whole listing.
typedef struct {
    const char *cluster;
    int64_t now_ms;
    int64_t since_ms; // starts and ends are moved into this period; 0 for no bound
    int64_t until_ms;
    char unit;        // of sizes: a letter of KMGTP, or 0 for the largest that fits
    bool keeps_units; // without a `unit`: as they are counted
} outlook_t;

typedef struct {
    const outlook_t *outlook;
    const history_row_t *row;
    const step_t *step; // NULL for the job itself
} entry_t;

// The fields of a row that the functions below read, for a history_query_t.
#define ENTRY_ID_NEEDS "job.id job.array steps.number steps.job_id steps.array_job_id steps.array_task"
#define ENTRY_TIME_NEEDS                                                                                 \
    "job.state job.start_time_ms job.end_time_ms job.stop_time_ms job.suspend_time_ms job.suspended_ms " \
    "steps.start_time_ms steps.end_time_ms"
#define ENTRY_WAIT_NEEDS ENTRY_TIME_NEEDS " job.eligible_time_ms job.hold job.dependencies job.request.begin_time_ms"
#define ENTRY_TRES_NEEDS "allocated requested steps.parts.share"
#define ENTRY_USAGE_NEEDS "steps.usage"
#define ENTRY_EFFICIENCY_NEEDS                                                                 \
    "steps.usage.user_cpu_ms steps.usage.system_cpu_ms steps.start_time_ms steps.end_time_ms " \
    "steps.parts.usage.peak_memory_kb"
#define ENTRY_ENDING_NEEDS                                                                                          \
    "state job.state job.cancel_requested job.cancel_uid job.stopped_by job.exit_code job.exit_signal steps.state " \
    "steps.exit_code steps.exit_signal"

#define NO_NODES "None assigned"

// 7, 7_3, 7_[1-5%2] or 7_3.batch
char *entry_id(const entry_t *entry);

// 0 until it comes.
int64_t entry_start_ms(const entry_t *entry);
int64_t entry_end_ms(const entry_t *entry);
// Without the job's suspensions. The seconds are the difference of the times as they are shown.
int64_t entry_elapsed_ms(const entry_t *entry);
int64_t entry_elapsed_s(const entry_t *entry);
int64_t entry_suspended_ms(const entry_t *entry);
// How long the job was eligible before it started, or has been so far.
int64_t entry_wait_ms(const entry_t *entry);

// What it was given; NULL for a job that never ran.
amount_t *entry_allocated(const entry_t *entry);
// Of one of those; for a job that never ran, of what it asked for.
int64_t entry_count(const entry_t *entry, const char *tres_name);

// A job's is that of the steps in its row.
usage_t entry_usage(const entry_t *entry);
int64_t entry_cpu_ms(const entry_t *entry);
// Of a job, over all of its nodes: the most that steps which ran together can have had.
int64_t entry_peak_memory_kb(const entry_t *entry);

const char *entry_state(const entry_t *entry);

typedef struct {
    int64_t code;
    int64_t signal;
} ending_t;

ending_t entry_ending(const entry_t *entry);
// The worst among the job's steps, its script aside.
ending_t entry_derived_ending(const entry_t *entry);

// Block, Cyclic, ...: of a step.
const char *entry_layout(const entry_t *entry);
