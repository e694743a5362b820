#include "controller/sched/opening.h"

#include "controller/sched/allocation.h"
#include "controller/sched/preemption.h"
#include "controller/sched/priority.h"
#include "controller/state/arrays.h"

static void set_limit(opening_t *opening, int64_t minutes) {
    outlook_t *outlook = &opening->outlook;
    const cluster_t *cluster = outlook->timeline->cluster;
    opening->limit_minutes = minutes;
    outlook->span = bid_span(cluster, outlook->bid, cluster->now_ms, minutes);
}

static bool has_room_for(opening_t *opening, int64_t minutes) {
    set_limit(opening, minutes);
    return outlook_has_room(&opening->outlook);
}

static portion_t *place_for_less_time(opening_t *opening) {
    const job_request_t *request = &opening->outlook.bid->job->request;
    int64_t enough = request->time_min_minutes;
    int64_t too_long = planned_length_ms(opening->outlook.bid->demand->time_limit_minutes) / MS_PER_MINUTE;
    if (enough <= 0 || enough >= too_long || !has_room_for(opening, enough)) {
        return NULL;
    }
    while (too_long - enough > 1) {
        int64_t middle = (enough + too_long) / 2;
        *(has_room_for(opening, middle) ? &enough : &too_long) = middle;
    }
    set_limit(opening, enough);
    return outlook_place(&opening->outlook);
}

bool opening_find(outlook_t outlook, opening_t *opening) {
    const bid_t *bid = outlook.bid;
    outlook.at_once = true;
    *opening = (opening_t){.outlook = outlook};
    set_limit(opening, bid->demand->time_limit_minutes);
    opening->portions = outlook_place(&opening->outlook);
    opening->portions = opening->portions ? opening->portions : place_for_less_time(opening);
    if (opening->portions) {
        return true;
    }
    set_limit(opening, bid->demand->time_limit_minutes);
    opening->victims = victims_find(outlook.timeline->cluster, bid);
    return opening->victims.by_id && preemption_choose(opening->outlook, &opening->victims);
}

void opening_clear(opening_t *opening) {
    arrfree(opening->portions);
    victims_clear(&opening->victims);
    bar_clear(&opening->bar);
}

static void shares_free(share_t **shares) {
    EACH(share, *shares) {
        share_clear(share);
    }
    arrfree(*shares);
}

static bool is_barred(opening_t *opening, const share_t *shares) {
    const bid_t *bid = opening->outlook.bid;
    return quota_bars(opening->outlook.timeline->cluster, bid->job, bid->candidates->partition, shares, &opening->bar);
}

bool opening_is_barred(opening_t *opening) {
    AUTO(shares_free) share_t *shares = allocation_pick(opening->outlook.bid->demand, opening->portions).shares;
    return is_barred(opening, shares);
}

static start_t start(opening_t *opening, job_entry_t **job) {
    const bid_t *bid = opening->outlook.bid;
    cluster_t *cluster = opening->outlook.timeline->cluster;
    allocation_t allocation = allocation_pick(bid->demand, opening->portions);
    if (is_barred(opening, allocation.shares)) {
        shares_free(&allocation.shares);
        return START_BARRED;
    }
    allocation.reservation = bid->reservation ? bid->reservation->record.name : NULL;
    allocation.time_limit_minutes = opening->limit_minutes;
    allocation.priority = job_priority(cluster, bid->job);
    allocation.backfilled = opening->backfills;
    *job = array_split_first(cluster, *job);
    job_start(cluster, *job, &allocation);
    return START_DONE;
}

// Jobs are suspended only at the moment of the start, so that none stands still while others take their time to leave.
static start_t suspend_and_start(opening_t *opening, job_entry_t **job) {
    cluster_t *cluster = opening->outlook.timeline->cluster;
    EACH_VICTIM(victim, &opening->victims) {
        if (victim->taken && !victim->spent) {
            job_preempt(cluster, victim->job, PREEMPT_SUSPEND, 0);
        }
    }
    opening->outlook.victims = &opening->victims;
    opening->portions = outlook_place(&opening->outlook);
    start_t result = opening->portions ? start(opening, job) : START_FAILED;
    EACH_VICTIM(victim, &opening->victims) {
        if (result != START_DONE && victim->taken && !victim->spent) {
            job_resume(cluster, victim->job);
        }
    }
    return result;
}

start_t opening_take(opening_t *opening, job_entry_t **job) {
    if (opening->portions) {
        return start(opening, job);
    }
    bool must_wait = false;
    bool evicted = false;
    EACH_VICTIM(victim, &opening->victims) {
        bool leaves = victim->taken && victim->mode != PREEMPT_SUSPEND;
        if (leaves && !victim->spent) {
            job_preempt(opening->outlook.timeline->cluster, victim->job, victim->mode, victim->grace_s);
            evicted = true;
        }
        must_wait |= leaves;
    }
    return evicted ? START_PREEMPTED : must_wait ? START_FAILED : suspend_and_start(opening, job);
}
