// The earliest time at which a bid fits into a timeline.
#pragma once

#include "controller/sched/outlook.h"

typedef struct {
    span_t span;
    portion_t *portions; // NULL if it never fits
} slot_t;

// It counts on preempting whom it may. Of the nodes that would do, it takes those that come free last, so that the
// others can be used until then; but if it finds no earlier time than `former`, which may be NULL, it keeps that one's
// nodes.
slot_t slot_find(timeline_t *timeline, const bid_t *bid, int64_t not_before_ms, const slot_t *former);

void slot_clear(slot_t *slot);
