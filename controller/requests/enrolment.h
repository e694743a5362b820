// The part of admission that concerns accounts, QOS and their limits.
#pragma once

#include "controller/requests/call.h"

// Fills in the account and the QOS, once those are in use, and checks that the owner may have them. The job's
// partitions have been resolved.
bool enrol(const call_t *call, job_t *job, problem_t *problem);

// Gives the job `usual_minutes` if it has no time limit, and shortens that, or one that --time-min leaves open, to what
// its limits allow.
void enrol_time_limit(const cluster_t *cluster, job_t *job, int64_t usual_minutes);

// Whether the partition's lists of accounts and QOS, and the limits that hold there, let the job into the queue.
bool enrol_in_partition(const call_t *call, const job_t *job, const partition_t *partition, problem_t *problem);
