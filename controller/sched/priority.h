// The order in which waiting jobs are served.
#pragma once

#include "controller/state/cluster.h"

enum { LOWEST_PRIORITY = 1, NICE_LIMIT = 2147483645 };
#define HIGHEST_PRIORITY 4294967293LL

// First come, first served: each job's is one less than that of the job before, less its --nice. 0 when held.
int64_t job_priority(const cluster_t *cluster, const job_t *job);

// What the job's priority is made of, for a person.
char *job_priority_sentence(const cluster_t *cluster, const job_t *job);

// A place in the order.
typedef struct {
    int64_t tier;
    int64_t priority;
    int64_t family_id;
    int64_t first_task;
} rank_t;

// Negative if `a` goes first.
int rank_compare(const rank_t *a, const rank_t *b);
