#include "controller/state/steps.h"

#include <assert.h>

#include "common/limits.h"
#include "controller/state/leases.h"
#include "controller/state/lifecycle.h"
#include "controller/state/node_service.h"
#include "controller/state/orders.h"

step_t *steps_find(const job_entry_t *job, int64_t number) {
    EACH(step, job->steps) {
        if ((*step)->number == number) {
            return *step;
        }
    }
    return NULL;
}

step_part_t *step_running_part(const step_t *step, const char *node) {
    EACH(part, step->parts) {
        if (!part->share.released && (!node || text_equal(part->share.node, node))) {
            return part;
        }
    }
    return NULL;
}

bool steps_run_on(const job_entry_t *job, const char *node) {
    EACH(step, job->steps) {
        if (step_running_part(*step, node)) {
            return true;
        }
    }
    return false;
}

static void announce(cluster_t *cluster, const step_t *step, topic_t topic) {
    cluster->world.save_step(cluster->world.context, topic, step);
}

static step_t *add(cluster_t *cluster, job_entry_t *job, step_t *record) {
    step_t *step = NEW(step_t);
    *step = TAKE(*record);
    arrput(job->steps, step);
    leases_watch(cluster, step->job_id, step->number);
    return step;
}

void step_recover(cluster_t *cluster, step_t *record) {
    job_entry_t *job = job_table_find(&cluster->jobs, record->job_id);
    assert(job); // it holds its nodes for as long as the step runs
    add(cluster, job, record);
}

static void note_incarnation(cluster_t *cluster, step_part_t *part) {
    text_set(&part->incarnation, node_table_find(&cluster->nodes, part->share.node)->incarnation);
}

const step_t *step_start(cluster_t *cluster, job_entry_t *job, step_t *record) {
    step_t *step = add(cluster, job, record);
    step->start_time_ms = cluster->now_ms;
    step->job_run_time_ms = job_run_time_ms(job_record(job), cluster->now_ms);
    EACH(part, step->parts) {
        note_incarnation(cluster, part);
    }
    order_tasks_launched(cluster, job_record(job), step, NULL);
    announce(cluster, step, TOPIC_STEP_STARTED);
    job_step_started(cluster, job, step);
    return step;
}

void step_stop(cluster_t *cluster, step_t *step, stop_cause_t cause) {
    if (!step->stopped_by) {
        step->stopped_by = cause;
        order_tasks(cluster, step, NULL, step_stop_order(step));
        announce(cluster, step, TOPIC_STEP_UPDATED);
    }
}

void steps_stop_all(cluster_t *cluster, job_entry_t *job, stop_cause_t cause) {
    EACH(step, job->steps) {
        step_stop(cluster, *step, cause);
    }
}

void step_abandon(cluster_t *cluster, step_t *step) {
    stop_cause_t cause = TAKE(step->stopped_by);
    step->lease.held = false;
    step_stop(cluster, step, cause ? cause : STOP_CANCEL);
}

static step_news_t news_of(const step_t *step) {
    return (step_news_t){
        .step = step_id_of_tasks(step),
        .uid = step->uid,
        .ended = step->state != JOB_RUNNING,
        .stopped_by = step->stopped_by,
        .exit_status = exit_status_of(step->exit_code, step->exit_signal),
        .failure = step->failure,
    };
}

bool step_find_news(cluster_t *cluster, step_id_t id, step_news_t *news) {
    const job_entry_t *job = job_table_find(&cluster->jobs, id.job_id);
    const step_t *step = job && job_record(job)->restarts == id.attempt ? steps_find(job, id.number) : NULL;
    if (step) {
        *news = news_of(step);
        return true;
    }
    for (ptrdiff_t index = arrlen(cluster->step_ends) - 1; index >= 0; index--) {
        if (step_ids_equal(cluster->step_ends[index].step, id)) {
            *news = cluster->step_ends[index];
            return true;
        }
    }
    return false;
}

static void remember_end(cluster_t *cluster, const step_t *step) {
    if (arrlen(cluster->step_ends) == MAX_REMEMBERED_STEP_ENDS) {
        for (ptrdiff_t index = 0; index < MAX_REMEMBERED_STEP_ENDS / 2; index++) {
            step_news_clear(&cluster->step_ends[index]);
        }
        arrdeln(cluster->step_ends, 0, MAX_REMEMBERED_STEP_ENDS / 2);
    }
    step_news_t news = news_of(step);
    arrput(cluster->step_ends, step_news_copy(&news));
}

// Tasks that had all ended before the order to stop reached them keep their own outcome.
static void end(cluster_t *cluster, job_entry_t *job, step_t *step) {
    bool was_cut_short = false;
    EACH(part, step->parts) {
        was_cut_short |= part->cut_short;
    }
    step->stopped_by = was_cut_short ? step->stopped_by : STOP_NONE;
    step->state = step_final_state(step);
    step->end_time_ms = MAX(step->end_time_ms, step->start_time_ms);
    for (ptrdiff_t index = 0; index < arrlen(job->steps); index++) {
        if (job->steps[index] == step) {
            arrdel(job->steps, index);
        }
    }
    remember_end(cluster, step);
    announce(cluster, step, TOPIC_STEP_ENDED);
}

static void take_result(step_t *step, step_part_t *part, const step_result_t *result) {
    part->share.released = true;
    part->cut_short = result->stopped_by != STOP_NONE;
    part->usage = result->usage;
    usage_add(&step->usage, &result->usage);
    if (exit_status_of(result->exit_code, result->exit_signal) > exit_status_of(step->exit_code, step->exit_signal)) {
        step->exit_code = result->exit_code;
        step->exit_signal = result->exit_signal;
    }
    if (!step->failure) {
        step->failure = text_copy(result->failure);
    }
}

// What ends a step on one node ends it on the others, which would wait for that one in vain.
static stop_cause_t cause_for_the_rest(const step_t *step, const step_result_t *result) {
    if (result->stopped_by == STOP_NODE_FAILURE && step->request.no_kill) {
        return STOP_NONE;
    }
    return result->node_fault ? STOP_NODE_FAILURE : result->stopped_by;
}

// Returns whether the step has ended.
static bool release_part(cluster_t *cluster, job_entry_t *job, step_t *step, step_part_t *part,
                         const step_result_t *result) {
    take_result(step, part, result);
    stop_cause_t cause = cause_for_the_rest(step, result);
    if (!step_running_part(step, NULL)) {
        step->stopped_by = step->stopped_by ? step->stopped_by : result->stopped_by;
        step->end_time_ms = cluster->now_ms - MIN(MAX(result->age_ms, 0), cluster->now_ms);
        end(cluster, job, step);
        return true;
    }
    if (cause && !step->stopped_by) {
        step_stop(cluster, step, cause);
    } else {
        announce(cluster, step, TOPIC_STEP_UPDATED);
    }
    return false;
}

static void step_destroy(step_t *step) {
    step_clear(step);
    free(step);
}

void step_part_ended(cluster_t *cluster, job_entry_t *job, step_t *step, step_part_t *part,
                     const step_result_t *result) {
    node_entry_t *node = node_table_find(&cluster->nodes, part->share.node);
    if (result->node_fault) {
        node_drain_for(cluster, node, text_or(result->failure, "Task launch failed"));
        node_announce(cluster, node);
    }
    bool has_ended = release_part(cluster, job, step, part, result);
    job_tasks_ended(cluster, job, node, has_ended ? step : NULL);
    if (has_ended) {
        step_destroy(step);
    }
}

void step_part_missed(cluster_t *cluster, job_entry_t *job, step_t *step, step_part_t *part) {
    if (step->stopped_by) {
        step_part_ended(cluster, job, step, part, &(step_result_t){.stopped_by = step->stopped_by});
        return;
    }
    note_incarnation(cluster, part);
    order_tasks_launched(cluster, job_record(job), step, part);
    if (job_record(job)->state == JOB_SUSPENDED) {
        order_tasks(cluster, step, part, run_state_order(job_record(job)));
    }
    announce(cluster, step, TOPIC_STEP_UPDATED);
}

void steps_lose_node(cluster_t *cluster, job_entry_t *job, node_entry_t *node) {
    AUTO_FREE char *failure = text_format("Node failure on %s", node_name(node));
    step_result_t loss = {.stopped_by = STOP_NODE_FAILURE, .failure = failure};
    for (ptrdiff_t index = arrlen(job->steps) - 1; index >= 0; index--) {
        step_t *step = job->steps[index];
        step_part_t *part = step_running_part(step, node_name(node));
        if (!part) {
            continue;
        }
        order_stray_killed(cluster, node, step_id_of_tasks(step));
        if (release_part(cluster, job, step, part, &loss)) {
            step_destroy(step);
        }
    }
}

int64_t steps_review(cluster_t *cluster, job_entry_t *job) {
    if (job_record(job)->state != JOB_RUNNING) {
        return 0;
    }
    int64_t run_time_ms = job_run_time_ms(job_record(job), cluster->now_ms);
    int64_t next_ms = 0;
    EACH(entry, job->steps) {
        step_t *step = *entry;
        if (step->request.time_limit_minutes <= 0 || step->stopped_by) {
            continue;
        }
        int64_t left_ms = step->job_run_time_ms + step->request.time_limit_minutes * MS_PER_MINUTE - run_time_ms;
        if (left_ms <= 0) {
            step_stop(cluster, step, STOP_TIME_LIMIT);
        } else if (!next_ms || cluster->now_ms + left_ms < next_ms) {
            next_ms = cluster->now_ms + left_ms;
        }
    }
    return next_ms;
}
