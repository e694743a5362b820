// The one function that decides where a job can run. Starting, admitting, testing and explaining a job all ask it, and
// differ only in the view that they give it.
#pragma once

#include "controller/sched/demand.h"
#include "controller/sched/room.h"

// The nodes that a demand could ever have, and its texts ready for use, for as long as the cluster's layout stays the
// same. A copy with fewer `nodes` serves too, if the required ones stay first; only the original is cleared.
typedef struct {
    const partition_t *partition;
    node_entry_t **nodes; // the required ones first, then the others by weight
    ptrdiff_t required_count;
    bool lacks_required; // one of those is gone, excluded, or not in the partition
    amount_t *licenses;
} candidates_t;

candidates_t candidates_find(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition);
void candidates_clear(candidates_t *candidates);

typedef struct {
    node_entry_t *node;
    int64_t tasks;
    load_t load; // it borrows the partition's name from the demand
} portion_t;

// A growing array in the order of the nodes' names, or NULL if the demand does not fit. It takes the fewest nodes that
// will do (unless a range was named), preferring light ones, and fills them in order.
portion_t *place(const demand_t *demand, const candidates_t *candidates, view_t view);

bool placement_exists(const demand_t *demand, const candidates_t *candidates, view_t view);

// The first license of which the view has too few, or NULL.
const amount_t *license_lacking(const candidates_t *candidates, view_t view);

typedef enum {
    LACKS_NOTHING,
    LACKS_FEATURES,
    LACKS_HARDWARE, // `name` says what: sockets, cores per socket, threads per core, MB of scratch disk
    LACKS_GRES,     // `name` and `type` say which
    LACKS_CPUS,
    LACKS_PARTITION_CPUS, // MaxCPUsPerNode
    LACKS_SOCKETS,        // it has the CPUs, but not spread over its sockets as is needed
    LACKS_MEMORY,         // in megabytes
} lack_kind_t;

typedef struct {
    lack_kind_t kind;
    const char *name; // these are borrowed, or NULL
    const char *type;
    int64_t needed;
    int64_t available;
} lack_t;

// The first thing that keeps a node with this room from taking an even part of the demand: all of it, if it may have
// only one node.
lack_t node_lack(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node, const room_t *room);

// Whether the node, when empty, could be one of the demand's.
bool node_suits(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node);
