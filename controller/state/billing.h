// What resources come to under TRESBillingWeights, and how much of each the cluster and its partitions have.
#pragma once

#include "controller/state/cluster.h"

// The number of CPUs, if `partition` is NULL or has no weights.
double billing_of(const cluster_t *cluster, const partition_t *partition, const amount_t *tres);
// Its whole part, as Slurm shows it.
int64_t billing_count(const cluster_t *cluster, const partition_t *partition, const amount_t *tres);
// Adds that to a list of resources.
void billing_add(const cluster_t *cluster, const partition_t *partition, amount_t **tres);

// Fills in the `tres` of the cluster and of each partition.
void totals_gather(cluster_t *cluster);

// The names of all that can be limited, as a list of texts.
char **totals_names(const cluster_t *cluster);
