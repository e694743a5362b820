#include "controller/sched/standing.h"

#include "controller/sched/outlook.h"
#include "controller/sched/quota.h"

bid_t line_bid(const line_t *line, const job_t *job) {
    return (bid_t){job, &line->form->demand, &line->form->candidates, line->reservation};
}

bid_t ticket_bid(const ticket_t *ticket) {
    return line_bid(ticket->line, job_record(ticket->job));
}

typedef struct {
    const reservation_entry_t *own;
    span_t span;
} visit_t;

static room_t room_unreserved(const node_entry_t *node, const partition_t *partition, const void *context) {
    const visit_t *visit = context;
    return reservation_in_the_way(node, visit->own, visit->span) ? (room_t){0} : room_when_idle(node, partition, NULL);
}

const reservation_entry_t *reservation_keeping_out(const cluster_t *cluster, const bid_t *bid) {
    visit_t visit = {bid->reservation, bid_span(cluster, bid, cluster->now_ms, bid_shortest_minutes(bid))};
    if (!cluster->reservations ||
        placement_exists(bid->demand, bid->candidates, (view_t){.room_on = room_unreserved, .context = &visit})) {
        return NULL;
    }
    if (bid->reservation && !bid->reservation->active) {
        return bid->reservation;
    }
    const reservation_entry_t *worst = NULL;
    EACH(node, bid->candidates->nodes) {
        const reservation_entry_t *found = reservation_in_the_way(*node, visit.own, visit.span);
        if (found && (!worst || worst == visit.own || reservation_has(&found->record, RESERVED_FOR_MAINTENANCE))) {
            worst = found;
        }
    }
    return worst;
}

standing_t line_standing(line_t *line, cluster_t *cluster) {
    job_t scratch;
    bid_t bid = line_bid(line, job_peek(line_head(line)->job, &scratch));
    if (!line_is_viable(line, cluster)) {
        return STANDING_NODES_OUT;
    }
    if (line->bar.reason || quota_bars(cluster, bid.job, line->form->candidates.partition, NULL, NULL)) {
        return STANDING_BARRED;
    }
    if (license_lacking(&line->form->candidates, view_now(cluster))) {
        return STANDING_UNLICENSED;
    }
    if (cluster->reservations && line->kept_out_at_ms != cluster->now_ms) {
        line->kept_out_at_ms = cluster->now_ms;
        line->kept_out_by = reservation_keeping_out(cluster, &bid);
    }
    return line->kept_out_by ? STANDING_RESERVED : STANDING_IN_TURN;
}
