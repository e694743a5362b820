#include "controller/sched/front.h"

#include "controller/sched/standing.h"

static bool backfills(const scheduler_t *scheduler) {
    return scheduler->cluster->conf.settings.scheduling.backfill;
}

// What a job that waits for a reservation may keep is for the plan to say.
static bool holds_others_up(const scheduler_t *scheduler, standing_t standing) {
    return standing == STANDING_IN_TURN || (standing == STANDING_RESERVED && backfills(scheduler));
}

// Only nodes on which it could run at all are promised, so a job that needs a large node leaves the small ones to
// others. Returns whether no earlier job had been promised any that it could have now.
static bool promise_nodes(scheduler_t *scheduler, line_t *line) {
    const cluster_t *cluster = scheduler->cluster;
    bid_t bid = ticket_bid(line_head(line));
    span_t span = bid_span(cluster, &bid, cluster->now_ms, bid_shortest_minutes(&bid));
    ptrdiff_t promised = 0;
    bool first = true;
    bool suits_all = true;
    EACH(node, line->form->candidates.nodes) {
        bool reserved = cluster->reservations && reservation_in_the_way(*node, line->reservation, span);
        bool takes_work = node_takes_work(*node);
        bool suits = line->form->suits_all || node_suits(&line->form->demand, &line->form->candidates, *node);
        suits_all &= suits;
        if ((reserved && !backfills(scheduler)) || (takes_work && !suits)) {
            continue;
        }
        first &= !takes_work || reserved || (*node)->promised_in_round != scheduler->round;
        (*node)->promised_in_round = scheduler->round;
        promised++;
    }
    line->form->suits_all = suits_all;
    line->form->promised_in_round = cluster->reservations ? 0 : scheduler->round;
    if (promised == arrlen(line->partition->nodes) && !cluster->reservations) {
        line->partition->promised_in_round = scheduler->round;
    }
    return first;
}

static bool is_all_promised(const scheduler_t *scheduler, const line_t *line) {
    return line->partition->promised_in_round == scheduler->round || line->form->promised_in_round == scheduler->round;
}

static bool cluster_is_promised(const scheduler_t *scheduler) {
    EACH_PARTITION(partition, scheduler->cluster) {
        if (partition->promised_in_round != scheduler->round) {
            return false;
        }
    }
    return true;
}

static start_t try_in_order(scheduler_t *scheduler, line_t *line) {
    AUTO(timeline_clear) timeline_t unbooked = {.cluster = scheduler->cluster};
    start_t result = scheduler_try(scheduler, line, &unbooked, scheduler->round);
    scheduler->plan.spoilt |= result == START_DONE;
    return result;
}

// Starting a job changes the queue, so the way through it is kept by rank and not by pointer.
void front_pass(scheduler_t *scheduler) {
    queue_t *queue = &scheduler->queue;
    bool licenses_promised = false;
    bool has_old_bars = TAKE(queue->has_bars);
    queue->pass++;
    scheduler->round++;
    scheduler->cluster->statistics.cycles.count++;
    for (line_t *line = queue_line_from(queue, NULL); line;) {
        rank_t rank = line->rank;
        if (line->tried_in_pass != queue->pass) {
            bar_clear(&line->bar);
        }
        if (line->tried_in_pass == queue->pass || is_all_promised(scheduler, line)) {
            licenses_promised |= line->form->candidates.licenses && backfills(scheduler);
            line = queue_line_after(line);
            continue;
        }
        standing_t standing = line_standing(line, scheduler->cluster);
        bool may_try = standing == STANDING_IN_TURN && !(licenses_promised && line->form->candidates.licenses);
        start_t result =
            may_try && line->failed_at != scheduler->upheavals ? try_in_order(scheduler, line) : START_FAILED;
        if (result == START_DONE || result == START_PREEMPTED) {
            line = queue_line_from(queue, &rank);
            continue;
        }
        line->tried_in_pass = queue->pass;
        line->first_in_turn = false;
        if (holds_others_up(scheduler, standing) && result != START_BARRED) {
            line->first_in_turn = promise_nodes(scheduler, line);
            line->failed_at = may_try && line->first_in_turn ? scheduler->upheavals : line->failed_at;
            licenses_promised |= line->form->candidates.licenses && backfills(scheduler);
            if (!has_old_bars && cluster_is_promised(scheduler)) {
                return;
            }
        }
    }
}

uint64_t front_promise_all(scheduler_t *scheduler, const job_entry_t *absent) {
    scheduler->round++;
    for (line_t *line = queue_line_from(&scheduler->queue, NULL); line; line = queue_line_after(line)) {
        ticket_t *head = line_head(line);
        if ((head->job != absent || ticket_after(head)) && !is_all_promised(scheduler, line) &&
            holds_others_up(scheduler, line_standing(line, scheduler->cluster))) {
            promise_nodes(scheduler, line);
        }
    }
    return scheduler->round;
}
