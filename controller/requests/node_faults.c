#include "controller/requests/node_faults.h"

#include <inttypes.h>

#include "common/limits.h"
#include "controller/sched/placement.h"
#include "controller/state/lifecycle.h"
#include "controller/state/node_service.h"

static bool is_suspect(const node_entry_t *node) {
    return node->bad_run.count >= MAX_FAILED_LAUNCHES;
}

// What fails on most nodes is not their fault.
static bool most_nodes_are_suspect(const partition_entry_t *partition) {
    ptrdiff_t count = 0;
    EACH(node, partition->nodes) {
        count += is_suspect(*node);
    }
    return 2 * count > arrlen(partition->nodes);
}

// The request's excluded nodes with this one added; NULL if it could then run nowhere.
static char *exclusions_with(cluster_t *cluster, const job_request_t *request, const partition_entry_t *partition,
                             node_entry_t *node) {
    AUTO_ARRAY node_entry_t **excluded = NULL;
    AUTO_FREE char *about_deleted_nodes = NULL;
    AUTO_FREE char *list = text_format("%s,%s", node_name(node), text_or(request->excluded_nodes, node_name(node)));
    node_table_find_list(&cluster->nodes, list, &excluded, &about_deleted_nodes);
    job_request_t narrowed = *request;
    AUTO_FREE char *folded = narrowed.excluded_nodes = nodes_fold(excluded);
    demand_t demand = demand_of(cluster, &narrowed, &partition->story.current);
    AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &demand, partition);
    return placement_exists(&demand, &candidates, (view_t){.room_on = room_when_empty}) ? TAKE(folded) : NULL;
}

static void keep_waiting_tasks_away(cluster_t *cluster, const array_t *array, const partition_entry_t *partition,
                                    node_entry_t *node) {
    AUTO_ARRAY job_entry_t **waiting = NULL; // announcing one reindexes it
    EACH(range, array->ranges) {
        if ((*range)->phase == PHASE_WAITING) {
            arrput(waiting, *range);
        }
    }
    EACH(range, waiting) {
        job_request_t *request = &job_record(*range)->request;
        AUTO_FREE char *excluded = exclusions_with(cluster, request, partition, node);
        if (excluded && !text_equal(excluded, request->excluded_nodes)) {
            text_set(&request->excluded_nodes, excluded);
            job_announce(cluster, *range, TOPIC_JOB_UPDATED);
        }
    }
}

// A lone job that meets a node with a clean record fails, and says why. The script has not run, so even --no-requeue
// allows another attempt.
static void take_failed_launch(cluster_t *cluster, node_entry_t *node, job_entry_t *job, const char *cause) {
    job_t *record = job_record(job);
    bad_run_t *run = &node->bad_run;
    run->since_ms = run->count++ ? run->since_ms : cluster->now_ms;
    text_set(&run->cause, cause);
    const partition_entry_t *partition = partition_find(cluster, record->partition);
    if ((!job->array && !is_suspect(node)) || record->stopped_by != STOP_NONE ||
        record->restarts >= MAX_LAUNCH_ATTEMPTS - 1 || !partition || most_nodes_are_suspect(partition)) {
        return;
    }
    AUTO_FREE char *excluded = exclusions_with(cluster, &record->request, partition, node);
    if (!excluded) {
        return;
    }
    if (is_suspect(node)) {
        text_set(&record->request.excluded_nodes, excluded);
        hmput(run->moved_jobs, record->id, true);
    }
    if (is_suspect(node) && job->array) {
        keep_waiting_tasks_away(cluster, job->array, partition, node);
    }
    job_stop(cluster, job, STOP_REQUEUE);
}

static void drain_nodes_that_failed(cluster_t *cluster, const job_t *job) {
    EACH(node, cluster->nodes.all) {
        bad_run_t *run = &(*node)->bad_run;
        if (run->moved_jobs && hmgeti(run->moved_jobs, job->id) >= 0) {
            AUTO_FREE char *reason =
                text_format("%" PRId64 " launches in a row failed, and job %" PRId64 " then ran elsewhere: %s",
                            run->count, job->id, text_or(run->cause, ""));
            node_drain_for(cluster, *node, reason);
            node_announce(cluster, *node);
            bad_run_clear(run);
        }
    }
}

static void take_good_launch(cluster_t *cluster, node_entry_t *node, const job_t *job) {
    if (job->start_time_ms >= node->bad_run.since_ms) {
        bad_run_clear(&node->bad_run);
    }
    if (job->restarts) {
        drain_nodes_that_failed(cluster, job);
    }
}

void node_faults_review(cluster_t *cluster, node_entry_t *node, job_entry_t *job, const step_result_t *result) {
    if (!text_is_empty(result->survivor)) {
        AUTO_FREE char *reason = text_format("Kill task failed: %.200s of job %" PRId64 " outlives SIGKILL",
                                             result->survivor, result->step.job_id);
        node_drain_for(cluster, node, reason);
        node->record.short_of_spool = false;
        node_announce(cluster, node);
    }
    if (!job || result->step.number != STEP_BATCH) {
        return;
    }
    if (result->node_fault) { // which drains it
        node->record.short_of_spool |= result->spool_is_full && !node->record.drain;
    } else if (result->node_is_suspect) {
        take_failed_launch(cluster, node, job, result->failure);
    } else if (text_is_empty(result->failure) && !result->stopped_by) {
        take_good_launch(cluster, node, job_record(job));
    }
}

void node_faults_spool_has_room(cluster_t *cluster, node_entry_t *node) {
    if (node->record.short_of_spool) {
        node->record.drain = false;
        node_tidy_reason(node);
        node_announce(cluster, node);
    }
}
