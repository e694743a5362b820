// sinfo's lines: groups of nodes that agree in the columns shown.
#pragma once

#include "cli/sinfo/options.h"

// What a column does to the grouping. One without a role sums up whichever nodes share the line.
enum {
    SPLITS_NODES = 1,
    SPLITS_NODES_IF_EXACT,
    SPLITS_PARTITIONS,
    NAMES_PARTITION, // splits them too, and gives a line to a partition without nodes
};

// A group that spans partitions or states shows, and sorts by, those that it met first.
typedef struct {
    const partition_row_t *partition;
    size_t partition_position; // in slurm.conf
    const node_row_t *first;   // NULL if it has no nodes
    const node_row_t **nodes;  // a growing array, by name, without repeats
} node_group_t;

// Sorts `nodes` by name, and puts each into a group for each of `partitions` that it is in. Both are growing arrays,
// and so is the result, which points to their rows.
node_group_t *node_groups_new(const partition_row_t *const *partitions, const node_row_t **nodes,
                              const layout_t *layout, const sinfo_options_t *options);
void node_groups_destroy(node_group_t **groups);
