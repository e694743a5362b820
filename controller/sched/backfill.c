#include "controller/sched/backfill.h"

#include "controller/sched/sifter.h"
#include "controller/sched/standing.h"

static const rank_t FIRST_RANK = {.preemptable_count = INT64_MAX};

struct contender {
    int64_t length_ms;
    rank_t rank;
};

struct vacancy {
    const partition_entry_t *key;
    int64_t value;
};

void backfill_want(backfill_t *backfill, const rank_t *rank) {
    rank = rank ? rank : &FIRST_RANK;
    if (!backfill->wanted || rank_compare(rank, &backfill->wanted_from) < 0) {
        backfill->wanted_from = *rank;
    }
    backfill->wanted = true;
}

void backfill_abandon(backfill_t *backfill) {
    backfill->under_way = false;
    arrfree(backfill->contenders);
    hmfree(backfill->vacancies);
}

// As they were when the pass first asked. If there are more by now, another pass follows.
static int64_t vacant_cpus(scheduler_t *scheduler, const partition_entry_t *partition) {
    backfill_t *backfill = &scheduler->backfill;
    if (hmgeti(backfill->vacancies, partition) < 0) {
        int64_t count = 0;
        EACH(node, partition->nodes) {
            if ((*node)->ledger.free_cpus || partition_most_holders(&partition->story.current) > 1) {
                room_t room = room_now(*node, &partition->story.current, NULL);
                count += MAX(MAX(room.cpus, room.open_cpus), 0);
            }
        }
        hmput(backfill->vacancies, partition, count);
    }
    return hmget(backfill->vacancies, partition);
}

static bool cluster_is_full(scheduler_t *scheduler) {
    if (scheduler->cluster->conf.settings.scheduling.preempt_type != PREEMPT_NEVER) {
        return false;
    }
    EACH_PARTITION(partition, scheduler->cluster) {
        if (vacant_cpus(scheduler, partition)) {
            return false;
        }
    }
    return true;
}

// Whether a head's prospects are those of any such of its form, but for the jobs that are planned before it.
static bool is_plain(scheduler_t *scheduler, const job_t *job) {
    return !scheduler->cluster->reservations && !job->request.time_min_minutes &&
           scheduler->cluster->conf.settings.scheduling.preempt_type == PREEMPT_NEVER &&
           !plan_knows(&scheduler->plan, job->id);
}

// Whether it could start if nothing were planned. Within a pass there is only ever less room.
static bool might_start(scheduler_t *scheduler, line_t *line) {
    cluster_t *cluster = scheduler->cluster;
    form_t *form = line->form;
    uint64_t pass = scheduler->backfill.number;
    job_t head = job_glance(line_head(line)->job);
    bid_t bid = line_bid(line, &head);
    bool preempts = bid_may_preempt(cluster, &bid);
    scheduler->plan.timeline.effort++;
    if (!preempts && (form->unfit_in_pass == pass || (form->blocked_in_pass == pass && is_plain(scheduler, &head)) ||
                      demand_cpu_count(&form->demand) > vacant_cpus(scheduler, line->partition))) {
        return false;
    }
    scheduler->plan.timeline.effort += arrlen(form->candidates.nodes) / NODES_SIFTED_IN_A_LOOK;
    AUTO(victims_clear) victims_t victims = victims_find(cluster, &bid);
    if (!victims.by_id && !victims.next_exposure_ms &&
        !placement_exists(&form->demand, &form->candidates, view_now(cluster))) {
        form->unfit_in_pass = pass;
        return false;
    }
    return line_standing(line, cluster) == STANDING_IN_TURN;
}

typedef enum { STEP_PASSED, STEP_CHANGED, STEP_OUT_OF_EFFORT } progress_t;

static progress_t try_line(scheduler_t *scheduler, line_t *line, int64_t effort_limit) {
    plan_t *plan = &scheduler->plan;
    if (!plan_extend(plan, &line->rank, effort_limit)) {
        return STEP_OUT_OF_EFFORT;
    }
    start_t result = scheduler_try(scheduler, line, &plan->timeline, 0);
    if (result == START_DONE) {
        scheduler->cluster->statistics.jobs.backfilled++;
    } else if (result != START_PREEMPTED) {
        line->backfill_pass = scheduler->backfill.number;
        return STEP_PASSED;
    }
    return STEP_CHANGED;
}

static progress_t go_through_lines(scheduler_t *scheduler, int64_t effort_limit) {
    backfill_t *backfill = &scheduler->backfill;
    for (line_t *line = queue_line_from(&scheduler->queue, &backfill->cursor); line; line = queue_line_after(line)) {
        backfill->cursor = line->rank;
        if (line->backfill_pass == backfill->number) {
            continue;
        }
        if (scheduler->plan.timeline.effort >= effort_limit) {
            return STEP_OUT_OF_EFFORT;
        }
        progress_t progress = STEP_PASSED;
        if (!might_start(scheduler, line)) {
            line->backfill_pass = backfill->number;
        } else if (scheduler->cluster->conf.settings.scheduling.shortest_first) {
            int64_t length_ms = planned_length_ms(line->form->demand.time_limit_minutes);
            arrput(backfill->contenders, ((struct contender){length_ms, line->rank}));
        } else {
            bool speaks_for_its_form = is_plain(scheduler, job_record(line_head(line)->job));
            progress = try_line(scheduler, line, effort_limit);
            if (progress == STEP_PASSED && speaks_for_its_form && !line->bar.reason) {
                line->form->blocked_in_pass = backfill->number;
            }
        }
        if (progress != STEP_PASSED) {
            return progress;
        }
    }
    backfill->cursor = (rank_t){.tier = INT64_MIN};
    return STEP_PASSED;
}

static int compare_longest_first(const void *a, const void *b) {
    const struct contender *first = a;
    const struct contender *second = b;
    return first->length_ms != second->length_ms ? COMPARE(second->length_ms, first->length_ms)
                                                 : rank_compare(&second->rank, &first->rank);
}

// A start gives a line a new head, so the contenders are then gathered again.
static progress_t go_through_contenders(scheduler_t *scheduler, int64_t effort_limit) {
    backfill_t *backfill = &scheduler->backfill;
    array_sort(backfill->contenders, compare_longest_first);
    for (; arrlen(backfill->contenders); (void)arrpop(backfill->contenders)) {
        line_t *line = queue_line_from(&scheduler->queue, &arrlast(backfill->contenders).rank);
        while (line && line->backfill_pass == backfill->number) {
            line = queue_line_after(line);
        }
        bool may_try = line && line_standing(line, scheduler->cluster) == STANDING_IN_TURN;
        progress_t progress = may_try ? try_line(scheduler, line, effort_limit) : STEP_PASSED;
        if (progress == STEP_CHANGED) {
            arrfree(backfill->contenders);
            backfill->cursor = FIRST_RANK;
        }
        if (progress != STEP_PASSED) {
            return progress;
        }
    }
    return STEP_PASSED;
}

static bool begin_pass(scheduler_t *scheduler) {
    backfill_t *backfill = &scheduler->backfill;
    backfill->cursor = backfill->wanted_from;
    backfill->under_way = TAKE(backfill->wanted) && scheduler->cluster->conf.settings.scheduling.backfill &&
                          queue_line_from(&scheduler->queue, &backfill->cursor) && !cluster_is_full(scheduler);
    backfill->number++;
    if (!backfill->under_way) {
        backfill_abandon(backfill);
    }
    return backfill->under_way;
}

bool backfill_run(scheduler_t *scheduler, int64_t effort_limit) {
    backfill_t *backfill = &scheduler->backfill;
    if (!backfill->under_way && !begin_pass(scheduler)) {
        return false;
    }
    uint64_t room_changes = scheduler->cluster->room_changes;
    progress_t progress = go_through_lines(scheduler, effort_limit);
    progress = progress == STEP_PASSED ? go_through_contenders(scheduler, effort_limit) : progress;
    if (progress == STEP_PASSED || room_changes != scheduler->cluster->room_changes) { // preemption outdates the plan
        backfill_abandon(backfill);
    }
    return progress != STEP_OUT_OF_EFFORT;
}
