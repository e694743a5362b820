// Partitions: those of slurm.conf, with what administrators have created, changed and deleted since.
#pragma once

#include "controller/state/cluster.h"

struct partition_entry {
    partition_story_t story;
    amount_t *tres;                 // all that its nodes have, the licenses, and the billing of that
    node_entry_t **nodes;           // in the cluster's order
    node_entry_t **nodes_by_weight; // the same, the lightest first
    int64_t least_memory_mb;        // that a job may have of any of them
    uint64_t promised_in_round;     // the scheduler's
};

#define EACH_PARTITION(partition, cluster)                                         \
    for (partition_entry_t *partition = partition_after(cluster, NULL); partition; \
         partition = partition_after(cluster, partition))

// These pass over deleted partitions, and return NULL if there is none.
partition_entry_t *partition_after(const cluster_t *cluster, const partition_entry_t *previous);
partition_entry_t *partition_find(const cluster_t *cluster, const char *name);
partition_entry_t *partition_find_default(const cluster_t *cluster);

// Takes what `story` holds.
partition_entry_t *partition_add(cluster_t *cluster, partition_story_t *story);

// Creates or replaces the partition of that name, taking what `record` holds. cluster_layout_changed must follow these.
void partition_set(cluster_t *cluster, partition_t *record);
void partition_delete(cluster_t *cluster, partition_entry_t *partition);

// Brings the partitions into line with the configuration. An administrator's changes to one last until its line
// changes.
void partitions_configure(cluster_t *cluster);

// The nodes that `record` names, as a growing array. Fails, having found the rest, if one is unknown.
bool partition_find_nodes(const cluster_t *cluster, const partition_t *record, node_entry_t ***nodes, char **error);
void partitions_gather_nodes(cluster_t *cluster);

// Whether AllowGroups lets the user in.
bool partition_allows(const cluster_t *cluster, const partition_t *record, int64_t uid, int64_t gid);

// The OverTimeLimit that holds in the partition of that name, which may have gone.
int64_t partition_over_time_minutes(const cluster_t *cluster, const char *name);

// How many running jobs OverSubscribe lets hold one core.
static inline int64_t partition_most_holders(const partition_t *record) {
    return record->sharing == SHARING_YES || record->sharing == SHARING_FORCE ? MAX(record->sharing_count, 1) : 1;
}

void partitions_clear(cluster_t *cluster);
