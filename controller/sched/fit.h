// How much of a demand one node can take, and what that takes of the node.
#pragma once

#include "controller/sched/candidates.h"
#include "controller/sched/room.h"

// What placement divides among the nodes: the tasks, and then each need that is counted over the whole job.
enum { PART_TASKS, PART_SIZE = 1 + MAX_GPU_TYPES_PER_JOB };
typedef struct {
    int64_t of[PART_SIZE];
} part_t;

// A demand seen that way.
typedef struct {
    const demand_t *demand;
    const need_t *needs;
    int size;      // how many of a part's numbers are in use
    part_t total;  // of tasks, 0 if each node has a fixed number
    part_t least;  // on one node
    part_t most;   // likewise
    bool may_join; // CPUs that other jobs share count as free
} sizing_t;

sizing_t sizing_of(const demand_t *demand, const candidates_t *candidates);

typedef enum {
    LACKS_NOTHING,
    LACKS_FEATURES,
    LACKS_HARDWARE, // `name` says what: sockets, cores per socket, threads per core, MB of scratch disk
    LACKS_GRES,     // `name` and `type` say which
    LACKS_CPUS,
    LACKS_PARTITION_CPUS, // MaxCPUsPerNode
    LACKS_SOCKETS,        // it has the CPUs, but not spread over its sockets as is needed; the counts are of tasks
    LACKS_MEMORY,         // in megabytes
} lack_kind_t;

typedef struct {
    lack_kind_t kind;
    const char *name; // these are borrowed, or NULL
    const char *type;
    int64_t needed;
    int64_t available;
} lack_t;

#define SCRATCH_DISK "MB of scratch disk"

// One node under one view.
typedef struct {
    const sizing_t *sizing;
    const node_entry_t *node;
    const room_t *room;
} fit_t;

// The first thing that the node lacks for that part. Features are not looked at.
lack_t fit_lack(const fit_t *fit, const part_t *part);

// The most that it can take. Any smaller part fits too, down to the least. False if even that does not.
bool fit_capacity(const fit_t *fit, part_t *capacity);

// For a part that fits.
load_t fit_load(const fit_t *fit, const part_t *part);
