// The order in which waiting jobs are served.
#pragma once

#include "controller/state/partitions.h"

enum { LOWEST_PRIORITY = 1, NICE_LIMIT = 2147483645 };
#define HIGHEST_PRIORITY 4294967293LL

// The highest that it has in any of its partitions; 0 when held. Under priority/basic each job's is one less than that
// of the job before, and under priority/multifactor a weighted sum; both less its --nice.
int64_t job_priority(const cluster_t *cluster, const job_t *job);

// What the job's multifactor priority in the partition is made of; and the same for a person.
priority_row_t job_priority_row(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition);
char *job_priority_sentence(const cluster_t *cluster, const job_t *job);

// Whether the job's priority is a weighted sum, and so moves with time and usage.
bool priority_moves(const cluster_t *cluster, const job_t *job);

// Brings fair shares and ages up to now if that is due. Returns a count that grows whenever it was.
uint64_t priorities_catch_up(cluster_t *cluster);
// When that will next be due without any input.
int64_t priorities_next_alarm_ms(const cluster_t *cluster);

// A place in the order.
typedef struct {
    int64_t preemptable_count; // of QOS, so that a victim does not take the room back from its preemptor
    int64_t tier;
    int64_t priority;
    int64_t family_id;
    int64_t first_task;
    int64_t aging_since_ms; // weighs more than the ids; 0 unless age counts
} rank_t;

// Negative if `a` goes first.
int rank_compare(const rank_t *a, const rank_t *b);

rank_t job_rank(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition, int64_t first_task);

// For jobs that differ only in age, the same in two steps: what they have in common, and the priority that this gives.
double job_ageless_points(const cluster_t *cluster, const job_t *job, const partition_entry_t *partition);
int64_t priority_with_age(const cluster_t *cluster, double ageless_points, int64_t aging_since_ms);
