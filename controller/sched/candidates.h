// The nodes that a demand could ever have, and its texts made ready for use. They hold for as long as the cluster's
// layout stays the same.
#pragma once

#include "controller/sched/constraint.h"
#include "controller/sched/demand.h"

// A copy with fewer `nodes` serves too, if the required ones stay first and it has no `positions`. Only the original is
// cleared.
typedef struct {
    const partition_t *partition;
    node_entry_t **nodes; // the required ones first, then the others by weight
    int32_t *positions;   // of each of those
    int64_t fewest_cpus;  // that any of them has
    int64_t most_cpus;
    ptrdiff_t required_count;
    bool lacks_required; // one of those is gone, excluded, or not in the partition
    need_t *needs;       // as demand_needs gives them
    amount_t *licenses;
    constraint_t constraint;
    constraint_t preference;
} candidates_t;

candidates_t candidates_find(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition);
void candidates_clear(candidates_t *candidates);
