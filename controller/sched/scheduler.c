#include "controller/sched/scheduler.h"

#include "controller/sched/allocation.h"
#include "controller/state/arrays.h"
#include "controller/state/lifecycle.h"
#include "controller/state/review.h"

static void review_touched(scheduler_t *scheduler) {
    cluster_t *cluster = scheduler->cluster;
    for (job_entry_t *job; (job = job_table_take_touched(&cluster->jobs));) {
        if (job->phase != PHASE_WAITING) {
            queue_unseat(&scheduler->queue, job);
        }
        if (job_review(cluster, job)) {
            queue_seat(&scheduler->queue, cluster, job);
        }
    }
}

static room_t room_unpromised(const node_entry_t *node, const partition_t *partition, const void *queue) {
    return node->promised_in_pass == ((const queue_t *)queue)->pass ? (room_t){0} : room_now(node, partition, NULL);
}

static bool try_to_start(scheduler_t *scheduler, line_t *line) {
    scheduler->cluster->statistics.cycles.tried++;
    AUTO_ARRAY portion_t *portions =
        place(&line->demand, &line->candidates, (view_t){room_unpromised, &scheduler->queue, NULL});
    if (!portions) {
        return false;
    }
    allocation_t allocation = allocation_pick(&line->demand, portions);
    job_start(scheduler->cluster, array_split_first(scheduler->cluster, line_head(line)->job), &allocation);
    return true;
}

// Only nodes on which it could run at all are promised, so a job that needs a large node leaves the small ones to
// others.
static void promise_nodes(queue_t *queue, line_t *line) {
    ptrdiff_t promised = 0;
    line->first_in_turn = true;
    EACH(node, line->candidates.nodes) {
        bool takes_work = node_takes_work(*node);
        if (takes_work && !node_suits(&line->demand, &line->candidates, *node)) {
            continue;
        }
        line->first_in_turn &= !takes_work || (*node)->promised_in_pass != queue->pass;
        (*node)->promised_in_pass = queue->pass;
        promised++;
    }
    if (promised == arrlen(line->partition->nodes)) {
        line->partition->promised_in_pass = queue->pass;
    }
}

// Starting a job changes the queue, so the way through it is kept by rank and not by pointer.
static void run_pass(scheduler_t *scheduler) {
    queue_t *queue = &scheduler->queue;
    queue->pass++;
    scheduler->cluster->statistics.cycles.count++;
    for (line_t *line = queue_line_from(queue, NULL); line;) {
        rank_t rank = line->rank;
        if (line->tried_in_pass == queue->pass || line->partition->promised_in_pass == queue->pass) {
            line = queue_line_after(line);
        } else if (try_to_start(scheduler, line)) {
            review_touched(scheduler);
            line = queue_line_from(queue, &rank);
        } else {
            line->tried_in_pass = queue->pass;
            if (line_is_viable(line, scheduler->cluster)) {
                promise_nodes(queue, line);
            }
        }
    }
}

// Returns whether the count has moved on since it was last seen.
static bool catch_up(uint64_t *seen, uint64_t count) {
    bool changed = *seen != count;
    *seen = count;
    return changed;
}

void scheduler_settle(scheduler_t *scheduler) {
    cluster_t *cluster = scheduler->cluster;
    if (catch_up(&scheduler->layout_changes, cluster->layout_changes)) {
        queue_clear(&scheduler->queue);
        job_table_touch_all(&cluster->jobs);
    }
    job_table_ring_alarms(&cluster->jobs, cluster->now_ms);
    review_touched(scheduler);
    for (;;) {
        bool stale = TAKE(scheduler->queue.heads_changed);
        stale |= catch_up(&scheduler->availability_changes, cluster->availability_changes);
        stale |= catch_up(&scheduler->room_changes, cluster->room_changes);
        if (!stale) {
            return;
        }
        run_pass(scheduler);
    }
}

void scheduler_clear(scheduler_t *scheduler) {
    queue_clear(&scheduler->queue);
}
