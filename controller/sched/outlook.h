// What a bid could have through a span of time. Starting, backfill, preemption and forecasts all place jobs in one.
#pragma once

#include "controller/sched/timeline.h"
#include "controller/sched/victims.h"

typedef struct {
    timeline_t *timeline;
    const bid_t *bid;
    span_t span;
    const victims_t *victims; // those that are taken have left; may be NULL
    const portion_t *planned; // nodes to prefer; may be NULL
    uint64_t round;           // nodes that were promised in this round are closed; 0 for none
    bool at_once;             // only what the ledgers have free now counts
} outlook_t;

// From `start_ms` until a job with this time limit would be over.
span_t bid_span(const cluster_t *cluster, const bid_t *bid, int64_t start_ms, int64_t limit_minutes);

room_t outlook_room(const outlook_t *outlook, const node_entry_t *node);
view_t outlook_view(const outlook_t *outlook);

bool outlook_has_room(const outlook_t *outlook);

// A node that is wanted more the lower its keys are, the first counting most.
typedef struct {
    node_entry_t *node;
    int64_t keys[3];
    ptrdiff_t index; // among the bid's candidates
} choice_t;

// Places the bid on some of `choices`, a growing array, which it sorts. Required nodes and weights come before keys.
portion_t *outlook_place_among(const outlook_t *outlook, choice_t *choices);

// Prefers the planned nodes, and then those that are booked again soonest, which leaves the long gaps to jobs that need
// them.
portion_t *outlook_place(const outlook_t *outlook);

// When the first booking on the node after the span's beginning starts; FOREVER_MS if there is none.
int64_t outlook_next_booking_ms(const outlook_t *outlook, const node_entry_t *node);
