// The one function that decides where a job can run. Starting, admitting, testing and explaining a job all ask it, and
// differ only in the view that they give it.
#pragma once

#include "controller/sched/fit.h"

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

// How many of the demand's tasks a node with this room could take, features aside; 0 if it could have no part in it.
// The demand fits nowhere unless these add up to its tasks, though that alone is not enough.
int64_t node_capacity(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node,
                      const room_t *room);

// The first thing that keeps a node with this room from taking an even part of the demand: all of it, if it may have
// only one node.
lack_t node_lack(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node, const room_t *room);

// Whether the node, when empty, could be one of the demand's.
bool node_suits(const demand_t *demand, const candidates_t *candidates, const node_entry_t *node);
