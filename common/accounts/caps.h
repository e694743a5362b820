// The limits of associations and QOS: what each kind bounds, and lists of them.
#pragma once

#include "common/protocol/accounts.h"

// Whose jobs are counted together. An association's limits for a user count the jobs of that one association.
typedef enum { SCOPE_JOB, SCOPE_GROUP, SCOPE_ACCOUNT, SCOPE_USER, SCOPE_COUNT } scope_t;

typedef enum {
    MEASURE_RUNNING,   // jobs
    MEASURE_SUBMITTED, // jobs that wait or run
    MEASURE_ACCRUING,  // jobs that gain priority by waiting
    MEASURE_WALL,      // minutes
    MEASURE_PRIORITY,
    // These are counted for each resource.
    MEASURE_TRES,
    MEASURE_TRES_ON_NODE,
    MEASURE_LEAST_TRES,
    MEASURE_MINUTES,     // that have been used
    MEASURE_RUN_MINUTES, // that running jobs may yet use
} measure_t;

scope_t cap_scope(cap_kind_t kind);
measure_t cap_measure(cap_kind_t kind);
bool cap_counts_tres(cap_kind_t kind);
bool cap_is_for_qos_only(cap_kind_t kind);

// NULL if there is none. `tres` is NULL for a kind that counts no resources.
const cap_t *caps_find(const cap_t *caps, cap_kind_t kind, const char *tres);
// A negative value removes it.
void caps_set(cap_t **caps, cap_kind_t kind, const char *tres, int64_t value);

// Slurm's word for a job that the limit holds back, such as QOSMaxCpuPerUserLimit.
char *cap_reason(const cap_t *cap, bool of_qos);

// A quantity of the limit's measure: 3, 01:30:00 or mem=4G.
char *cap_format(const cap_t *cap, int64_t value);
