// Whether a line waits only for its turn. One that waits for anything else holds nobody up.
#pragma once

#include "controller/sched/bid.h"
#include "controller/sched/queue.h"

bid_t ticket_bid(const ticket_t *ticket);
// The same with a glance at the job, for passes over every line.
bid_t line_bid(const line_t *line, const job_t *job);

typedef enum {
    STANDING_IN_TURN,
    STANDING_RESERVED, // reservations keep it from starting now, however idle the cluster is
    STANDING_BARRED,   // by a limit of its association or QOS
    STANDING_UNLICENSED,
    STANDING_NODES_OUT, // it would not fit the nodes that take work, were they idle
} standing_t;

standing_t line_standing(line_t *line, cluster_t *cluster);

// Whether the plan has a place for such a line.
static inline bool standing_is_plannable(standing_t standing) {
    return standing <= STANDING_RESERVED;
}

// The reservation that most keeps the bid from starting now: its own if that has not begun, then one for maintenance.
// NULL if it would fit the idle cluster around them all.
const reservation_entry_t *reservation_keeping_out(const cluster_t *cluster, const bid_t *bid);
