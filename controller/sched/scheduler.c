#include "controller/sched/scheduler.h"

#include "controller/sched/backfill.h"
#include "controller/sched/front.h"
#include "controller/sched/resumption.h"
#include "controller/sched/standing.h"
#include "controller/state/review.h"

void scheduler_init(scheduler_t *scheduler, cluster_t *cluster) {
    *scheduler = (scheduler_t){.cluster = cluster, .upheavals = 1};
    plan_init(&scheduler->plan, cluster, &scheduler->queue);
}

void scheduler_clear(scheduler_t *scheduler) {
    backfill_abandon(&scheduler->backfill);
    plan_clear(&scheduler->plan);
    queue_clear(&scheduler->queue);
    arrfree(scheduler->suspended);
}

// The earlier of two alarms, of which 0 is none.
static int64_t sooner(int64_t a_ms, int64_t b_ms) {
    return a_ms && b_ms ? MIN(a_ms, b_ms) : MAX(a_ms, b_ms);
}

// A job that is stopped, or whose time limit changes, leaves its nodes at another time than the plan has.
static void note_active(scheduler_t *scheduler, job_entry_t *job) {
    cluster_t *cluster = scheduler->cluster;
    int64_t leaves_ms = job_leaves_at_ms(cluster, job_record(job));
    cluster->room_changes += job->leaves_ms > cluster->now_ms + 1 && job->leaves_ms != leaves_ms;
    job->leaves_ms = leaves_ms;
    if (job_awaits_its_cpus(job_record(job))) {
        arrput(scheduler->suspended, job->id);
    }
}

// Returns false if the job has left the table.
static bool review(scheduler_t *scheduler, job_entry_t *job) {
    cluster_t *cluster = scheduler->cluster;
    if (job->phase != PHASE_WAITING && job->tickets) {
        queue_unseat(&scheduler->queue, job);
        plan_note_job(&scheduler->plan, job);
    }
    if (!job_review(cluster, job)) {
        return false;
    }
    if (job->phase == PHASE_WAITING || job->tickets) {
        queue_seat(&scheduler->queue, cluster, job);
        plan_note_job(&scheduler->plan, job);
    }
    EACH(ticket, job->tickets) {
        backfill_want(&scheduler->backfill, &(*ticket)->line->rank);
    }
    if (job->phase == PHASE_ACTIVE) {
        note_active(scheduler, job);
    } else {
        job->leaves_ms = 0;
    }
    return true;
}

// A pass holds on to jobs' records, so during one they must stay unfolded.
static void review_touched(scheduler_t *scheduler, bool is_in_pass) {
    for (job_entry_t *job; (job = job_table_take_touched(&scheduler->cluster->jobs));) {
        if (review(scheduler, job) && !is_in_pass) {
            job_fold(job);
        }
    }
}

start_t scheduler_try(scheduler_t *scheduler, line_t *line, timeline_t *timeline, uint64_t round) {
    cluster_t *cluster = scheduler->cluster;
    plan_t *plan = &scheduler->plan;
    job_entry_t *job = line_head(line)->job;
    int64_t job_id = job->id;
    bid_t bid = ticket_bid(line_head(line));
    uint64_t room_changes = cluster->room_changes;
    cluster->statistics.cycles.tried++;
    const slot_t *due = plan_slot_due(plan, job_id);
    outlook_t outlook = {.timeline = timeline, .bid = &bid, .planned = due ? due->portions : NULL, .round = round};
    plan_lift(plan, job_id);
    AUTO(opening_clear) opening_t opening = {0};
    bool found = opening_find(outlook, &opening);
    opening.backfills = timeline == &plan->timeline;
    start_t result = found ? opening_take(&opening, &job) : START_FAILED;
    scheduler->exposure_ms = sooner(scheduler->exposure_ms, opening.victims.next_exposure_ms);
    if (result == START_DONE) {
        plan_drop(plan, job_id);
        timeline_note_start(&plan->timeline, job_record(job));
    } else {
        plan_put_back(plan, job_id);
    }
    if (result == START_BARRED) {
        line->bar = TAKE(opening.bar);
        scheduler->queue.has_bars = true;
        plan_note_job(plan, job);
    }
    if (result == START_DONE || result == START_PREEMPTED) {
        review_touched(scheduler, true);
    } else {
        cluster->room_changes = room_changes; // a suspension that was undone calls for no other pass
    }
    return result;
}

// Returns whether the count has moved on since it was last seen.
static bool catch_up(uint64_t *seen, uint64_t count) {
    bool changed = *seen != count;
    *seen = count;
    return changed;
}

// Whether anything has happened that can change any waiting job's prospects.
static bool take_upheaval(scheduler_t *scheduler) {
    cluster_t *cluster = scheduler->cluster;
    bool upheaval = scheduler->exposure_ms && scheduler->exposure_ms <= cluster->now_ms;
    scheduler->exposure_ms = upheaval ? 0 : scheduler->exposure_ms;
    upheaval |= queue_catch_up(&scheduler->queue, cluster);
    upheaval |= catch_up(&scheduler->availability_changes, cluster->availability_changes);
    return catch_up(&scheduler->room_changes, cluster->room_changes) || upheaval;
}

static void follow_layout(scheduler_t *scheduler) {
    cluster_t *cluster = scheduler->cluster;
    reservations_review(cluster);
    if (catch_up(&scheduler->layout_changes, cluster->layout_changes)) {
        scheduler_clear(scheduler);
        job_table_touch_all(&cluster->jobs);
    }
}

// A pass that is under way keeps the plan with which it began, or a busy cluster would never let it finish. What has
// happened since can only make that plan too careful.
static void settle(scheduler_t *scheduler, bool may_continue) {
    cluster_t *cluster = scheduler->cluster;
    backfill_t *backfill = &scheduler->backfill;
    int64_t effort_limit = scheduler->plan.timeline.effort + BACKFILL_SLICE;
    may_continue |= !backfill->under_way;
    follow_layout(scheduler);
    job_table_ring_alarms(&cluster->jobs, cluster->now_ms);
    for (;;) {
        review_touched(scheduler, false);
        bool upheaval = take_upheaval(scheduler);
        scheduler->plan.spoilt |= upheaval;
        scheduler->upheavals += upheaval;
        scheduler->plan.procession_is_good &= !upheaval;
        if (TAKE(scheduler->queue.heads_changed) || upheaval) {
            front_pass(scheduler);
            continue;
        }
        if (!backfill->under_way && plan_refresh(&scheduler->plan)) {
            backfill_want(backfill, NULL);
        }
        if (!resume_one(cluster, &scheduler->suspended) && !(may_continue && backfill_run(scheduler, effort_limit))) {
            return;
        }
    }
}

void scheduler_settle(scheduler_t *scheduler) {
    settle(scheduler, false);
}

void scheduler_wake(scheduler_t *scheduler) {
    settle(scheduler, true);
}

int64_t scheduler_next_alarm_ms(scheduler_t *scheduler) {
    cluster_t *cluster = scheduler->cluster;
    if (scheduler->backfill.under_way) {
        return cluster->now_ms;
    }
    int64_t alarm_ms = sooner(job_table_next_alarm_ms(&cluster->jobs), reservations_next_alarm_ms(cluster));
    return sooner(sooner(alarm_ms, scheduler->exposure_ms), queue_next_alarm_ms(&scheduler->queue, cluster));
}
