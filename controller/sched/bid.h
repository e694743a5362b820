// One way in which a job, or one that is only thought of, might start: in one partition, and one reservation or none.
#pragma once

#include "controller/sched/placement.h"
#include "controller/state/reservations.h"

// It borrows all that it points to.
typedef struct {
    const job_t *job;
    const demand_t *demand;
    const candidates_t *candidates;
    const reservation_entry_t *reservation;
} bid_t;

// About what `place` has found.
bool portions_include(const portion_t *portions, const node_entry_t *node);
char *portions_node_list(const portion_t *portions);

// The shortest time limit with which it may start.
static inline int64_t bid_shortest_minutes(const bid_t *bid) {
    const job_request_t *request = &bid->job->request;
    return request->time_min_minutes > 0 ? request->time_min_minutes : bid->demand->time_limit_minutes;
}
