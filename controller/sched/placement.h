// The one function that decides where a job can run. Starting, admitting, testing and explaining a job all ask it, and
// differ only in the view that they give it.
#pragma once

#include "controller/sched/demand.h"

// The nodes that a demand could ever have, for as long as the cluster's layout stays the same.
typedef struct {
    node_entry_t **nodes; // the required ones first, then the others by weight
    ptrdiff_t required_count;
    bool lacks_required; // one of those is gone, excluded, or not in the partition
} candidates_t;

candidates_t candidates_find(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition);
void candidates_clear(candidates_t *candidates);

// What a node has to give.
typedef struct {
    int64_t cpus;
    int64_t memory_mb;
} room_t;

typedef struct {
    room_t (*room_on)(const node_entry_t *node, const void *context);
    const void *context;
} view_t;

// All that a node has, whatever its state; the same if it takes work, else nothing; and what is free on one that does.
room_t room_when_empty(const node_entry_t *node, const void *unused);
room_t room_when_idle(const node_entry_t *node, const void *unused);
room_t room_now(const node_entry_t *node, const void *unused);

typedef struct {
    node_entry_t *node;
    int64_t tasks;
    int64_t cpus;
    int64_t memory_mb;
} portion_t;

// A growing array in the order of the nodes' names, or NULL if the demand does not fit. It takes the fewest nodes that
// will do (unless a range was named), preferring light ones, and fills them in order.
portion_t *place(const demand_t *demand, const candidates_t *candidates, view_t view);

bool placement_exists(const demand_t *demand, const candidates_t *candidates, view_t view);

// Whether the node, when empty, could be one of the demand's.
bool node_suits(const demand_t *demand, const node_entry_t *node);
