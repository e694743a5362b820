// Keeps the meters of associations and QOS in step with the jobs' records.
#pragma once

#include "controller/state/cluster.h"

// To be called after any change to the job, and to the partitions or the configuration.
void charge_follow(cluster_t *cluster, job_entry_t *job);
void charges_follow_partitions(cluster_t *cluster);

// Fills in the `billing` and `association_id` of a job that has been given its shares.
void charge_stamp(const cluster_t *cluster, job_t *job);

// Enters a job on meters that were read at some time since it started, and stores nothing.
void charge_restore(cluster_t *cluster, job_entry_t *job);
// Stores the usage of all that a running job adds to.
void charge_save(cluster_t *cluster, const charge_t *charge);

// The partition in which the job runs, or the first that it asks for.
char *job_first_partition(const job_t *job);

// For the invariants: every meter's counts are those of the jobs' records.
bool charges_add_up(cluster_t *cluster, char **error);
