// What a node has to give to the jobs of one partition, and views of that over the cluster. A view is all that
// placement knows of what is in use.
//
// To see another moment, or the cluster without some jobs, start from room_when_idle and take the loads that would be
// there. Such sums cannot know which shared cores coincide, so a view from which a job is started at once must also be
// narrowed to room_now.
#pragma once

#include "controller/state/partitions.h"

// Any count may be negative. Zeroed, it has nothing to give, and giving or taking leaves it so.
typedef struct {
    const partition_t *partition;
    int64_t cpus;
    int64_t memory_mb;
    int64_t partition_cpus; // what MaxCPUsPerNode leaves
    int64_t open_cpus;      // for a job that shares: those that are free or can take one more holder
    int64_t seats;          // and how many more holders they can take in all
    int64_t gres[MAX_GRES_KINDS];
    int32_t socket_cpus[MAX_COUNTED_SOCKETS];
} room_t;

void room_take(room_t *room, const load_t *load);
// Undoes room_take.
void room_give(room_t *room, const load_t *load);
// Leaves of each thing the less of the two: what stays free through both moments.
void room_narrow(room_t *room, const room_t *other);

typedef struct {
    room_t (*room_on)(const node_entry_t *node, const partition_t *partition, const void *context);
    const void *context;
    // How many of a license are free. If this is NULL, licenses are not looked at.
    int64_t (*licenses_free)(const char *name, const void *context);
    // The node table's, if the view has no more room on any node than its ledger has now.
    const vacancy_t *vacancies;
} view_t;

// All that a node has, whatever its state; the same if it takes work, else nothing; and what is free on one that does.
room_t room_when_empty(const node_entry_t *node, const partition_t *partition, const void *unused);
room_t room_when_idle(const node_entry_t *node, const partition_t *partition, const void *unused);
room_t room_now(const node_entry_t *node, const partition_t *partition, const void *unused);

// Views of those three, with all of the licenses, likewise, and those that are free.
view_t view_when_empty(const cluster_t *cluster);
view_t view_when_idle(const cluster_t *cluster);
view_t view_now(const cluster_t *cluster);
