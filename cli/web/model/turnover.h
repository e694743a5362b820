// Counts of the starts and ends that have been seen, by partition. They only grow.
#pragma once

#include "common/protocol/job.h"

#define ONE_MORE(...) +1 // NOLINT: a term of a sum
enum { JOB_STATE_COUNT = JOB_STATES(ONE_MORE), WAIT_BOUND_COUNT = 12 };
extern const double wait_bounds_s[WAIT_BOUND_COUNT];

typedef struct {
    char *key; // the partition
    int64_t starts;
    int64_t starts_within[WAIT_BOUND_COUNT]; // after a wait of at most wait_bounds_s
    int64_t waited_ms;
    int64_t ends[JOB_STATE_COUNT];
} partition_turnover_t;

// Zeroed, it is empty.
typedef struct {
    partition_turnover_t *partitions; // a hash map
} turnover_t;

// Gives the partition counts of 0, if it has none: a rate needs a sample from before the first job.
void turnover_expect(turnover_t *turnover, const char *partition);

// A job's wait is from when nothing but resources kept it from starting.
void turnover_count_start(turnover_t *turnover, const char *partition, const job_t *job);
void turnover_count_ends(turnover_t *turnover, const char *partition, job_state_t state, int64_t task_count);

void turnover_clear(turnover_t *turnover);
