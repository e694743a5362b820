#include "controller/sched/forecast.h"

#include "controller/sched/front.h"
#include "controller/sched/quota.h"
#include "controller/sched/standing.h"

// One of the lines in which a job would stand.
typedef struct {
    demand_t demand;
    candidates_t candidates;
    const reservation_entry_t *reservation;
} way_t;

static void ways_free(way_t **ways) {
    EACH(way, *ways) {
        candidates_clear(&way->candidates);
    }
    arrfree(*ways);
}

static way_t *ways_of(cluster_t *cluster, const job_t *job) {
    way_t *ways = NULL;
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &job->request);
    AUTO_ARRAY reservation_entry_t **reservations = reservations_of_job(cluster, job);
    EACH(partition, partitions) {
        const partition_t *rules = &(*partition)->story.current;
        EACH(reservation, reservations) {
            if (partition_takes(cluster, &job->request, rules, *reservation)) {
                way_t way = {.demand = demand_of(cluster, &job->request, rules), .reservation = *reservation};
                way.candidates = candidates_find(cluster, &way.demand, *partition);
                arrput(ways, way);
            }
        }
    }
    return ways;
}

bool forecast_start(scheduler_t *scheduler, const job_t *job, forecast_t *forecast) {
    cluster_t *cluster = scheduler->cluster;
    job_t numbered = *job;
    numbered.id = cluster->jobs.next_id;
    numbered.eligible_time_ms = cluster->now_ms;
    AUTO(ways_free) way_t *ways = ways_of(cluster, job);
    EACH(way, ways) {
        bid_t bid = {job, &way->demand, &way->candidates, way->reservation};
        rank_t rank = job_rank(cluster, &numbered, partition_find(cluster, way->demand.partition), 0);
        AUTO(plan_clear) plan_t own = plan_without(&scheduler->plan, NULL);
        bool is_last = !scheduler->plan.begun || rank_compare(&rank, &scheduler->plan.frontier) > 0;
        plan_t *plan = is_last ? &scheduler->plan : &own;
        plan_extend(plan, &rank, INT64_MAX);
        AUTO(slot_clear) slot_t slot = plan_next_slot(plan, &bid, job->request.begin_time_ms);
        if (slot.portions && (!forecast->slot.portions || slot.span.from_ms < forecast->slot.span.from_ms)) {
            forecast_clear(forecast);
            *forecast = (forecast_t){TAKE(slot), way->candidates.partition};
        }
    }
    return forecast->slot.portions;
}

void forecast_clear(forecast_t *forecast) {
    slot_clear(&forecast->slot);
}

// Each line is tried against the plan of those before it, as backfill would. That finds the front pass's starts too.
static bool another_would_start(rehearsal_t *rehearsal, const job_entry_t *absent) {
    scheduler_t *scheduler = rehearsal->scheduler;
    for (line_t *line = queue_line_from(&scheduler->queue, NULL); line; line = queue_line_after(line)) {
        ticket_t *head = line_head(line);
        head = head->job == absent ? ticket_after(head) : head;
        if (!head || line_standing(line, scheduler->cluster) != STANDING_IN_TURN) {
            continue;
        }
        bid_t bid = ticket_bid(head);
        if (!bid_may_preempt(scheduler->cluster, &bid) &&
            !placement_exists(&line->form->demand, &line->form->candidates, view_now(scheduler->cluster))) {
            continue;
        }
        AUTO(opening_clear) opening_t opening = {0};
        plan_extend(&rehearsal->plan, &line->rank, INT64_MAX);
        if (opening_find((outlook_t){.timeline = &rehearsal->plan.timeline, .bid = &bid}, &opening)) {
            return true;
        }
    }
    return false;
}

rehearsal_t rehearsal_without(scheduler_t *scheduler, const job_entry_t *job) {
    rehearsal_t rehearsal = {scheduler, plan_without(&scheduler->plan, job), .is_certain = true};
    if (scheduler->cluster->conf.settings.scheduling.backfill) {
        rehearsal.is_certain = !another_would_start(&rehearsal, job);
        plan_extend(&rehearsal.plan, NULL, INT64_MAX);
    } else {
        rehearsal.round = front_promise_all(scheduler, job);
    }
    return rehearsal;
}

void rehearsal_clear(rehearsal_t *rehearsal) {
    plan_clear(&rehearsal->plan);
}

bool rehearsal_starts(rehearsal_t *rehearsal, const job_t *job) {
    cluster_t *cluster = rehearsal->scheduler->cluster;
    AUTO(ways_free) way_t *ways = rehearsal->is_certain ? ways_of(cluster, job) : NULL;
    EACH(way, ways) {
        bid_t bid = {job, &way->demand, &way->candidates, way->reservation};
        AUTO(opening_clear) opening_t opening = {0};
        outlook_t outlook = {.timeline = &rehearsal->plan.timeline, .bid = &bid, .round = rehearsal->round};
        if (!quota_bars(cluster, job, way->candidates.partition, NULL, NULL) && opening_find(outlook, &opening) &&
            opening.portions && !opening_is_barred(&opening)) {
            return true;
        }
    }
    return false;
}
