// reservation.create, reservation.update and reservation.delete
#include <inttypes.h>

#include "common/conf/names.h"
#include "common/limits.h"
#include "controller/requests/call.h"
#include "controller/sched/placement.h"
#include "controller/sched/timeline.h"
#include "controller/state/reservations.h"

enum { CLOCK_SLACK_MS = 10 * MS_PER_MINUTE }; // "now" was read on another host's clock

static bool check_list(char *const *list, const char *what, problem_t *problem) {
    EACH(entry, list) {
        if (((*entry)[0] == '-') != (list[0][0] == '-')) {
            return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "%s are all let in or all kept out, not mixed",
                                      what);
        }
    }
    return true;
}

static bool check_access(const reservation_t *record, problem_t *problem) {
    if (!record->users && !record->groups && !record->accounts) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "a reservation needs Users, Groups or Accounts");
    }
    if (record->users && record->groups) {
        return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "a reservation has Users or Groups, not both");
    }
    return check_list(record->users, "users", problem) && check_list(record->groups, "groups", problem) &&
           check_list(record->accounts, "accounts", problem);
}

// Leaves each once, in the order and the letter case of their table.
static bool sort_flags(reservation_t *record, problem_t *problem) {
    unsigned present = 0;
    EACH(name, record->flags) {
        reservation_flag_t flag = 0;
        if (!reservation_flag_parse(*name, &flag)) {
            return refuse_with_detail(problem, PROBLEM_NOT_SUPPORTED, "Jitney has no reservation flag %.40s", *name);
        }
        present |= 1U << flag;
    }
    texts_free(&record->flags);
    for (reservation_flag_t flag = 0; flag < reservation_flag_enumeration()->count; flag++) {
        if (present >> flag & 1) {
            arrput(record->flags, text_copy(reservation_flag_name(flag)));
        }
    }
    return true;
}

static bool check_times(const cluster_t *cluster, reservation_t *record, const reservation_entry_t *old,
                        problem_t *problem) {
    bool moved = !old || old->record.start_time_ms != record->start_time_ms;
    if (old && old->active && record->start_time_ms > cluster->now_ms) {
        return refuse(problem, PROBLEM_RESERVATION_STARTED);
    }
    if (moved && record->start_time_ms < cluster->now_ms - CLOCK_SLACK_MS) {
        return refuse_with_hint(problem, PROBLEM_INVALID_TIME, "its start has passed");
    }
    if (record->end_time_ms <= record->start_time_ms || record->end_time_ms > MAX_TIME_MS) {
        return refuse_with_hint(problem, PROBLEM_INVALID_TIME, "its end must come after its start");
    }
    int64_t next_ms = reservation_next_start_ms(record, record->start_time_ms);
    return !next_ms || record->end_time_ms <= next_ms ||
           refuse_with_hint(problem, PROBLEM_INVALID_TIME, "it would last until after it next begins");
}

static bool may_overlap(const reservation_t *record) {
    return reservation_has(record, RESERVED_FOR_MAINTENANCE) || reservation_has(record, RESERVED_OVERLAPPING);
}

static bool any_overlap(const span_t *some, const span_t *others) {
    EACH(one, some) {
        EACH(other, others) {
            if (MAX(one->until_ms, other->until_ms) < FOREVER_MS && spans_overlap(*one, *other)) {
                return true;
            }
        }
    }
    return false;
}

static bool check_node(cluster_t *cluster, const reservation_t *record, const span_t *occurrences,
                       const node_entry_t *node, problem_t *problem) {
    EACH(other, node->reservations) {
        const reservation_t *theirs = &(*other)->record;
        if (!text_equal(theirs->name, record->name) && !may_overlap(record) && !may_overlap(theirs) &&
            any_overlap(occurrences, (*other)->occurrences)) {
            return refuse_with_hint(problem, PROBLEM_RESERVATION_OVERLAP, "%s has %s; Flags=OVERLAP allows that",
                                    theirs->name, node_name(node));
        }
    }
    EACH(claim, node->ledger.claims) {
        const job_t *job = claim->job;
        if (job_is_under_way(job) && !reservation_has(record, RESERVED_OVER_JOBS) &&
            !reservation_is_used_by(record, job) && job_leaves_at_ms(cluster, job) > record->start_time_ms) {
            return refuse_with_hint(problem, PROBLEM_NODES_BUSY,
                                    "job %" PRId64 " may still be on %s then; Flags=IGNORE_JOBS allows that", job->id,
                                    node_name(node));
        }
    }
    return true;
}

// Keeps as many as it may of the nodes that it has, and adds others that are in service and free.
static bool choose_nodes(cluster_t *cluster, reservation_t *record, const span_t *occurrences, problem_t *problem) {
    const partition_entry_t *partition =
        text_is_empty(record->partition) ? partition_find_default(cluster) : partition_find(cluster, record->partition);
    if (!partition) {
        return refuse(problem, PROBLEM_NO_DEFAULT_PARTITION);
    }
    text_set(&record->partition, partition->story.current.name);
    demand_t any = {.max_nodes = MAX_NODES, .features = record->features};
    AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &any, partition);
    AUTO_ARRAY node_entry_t **nodes = reservation_find_nodes(cluster, record);
    ptrdiff_t had = arrlen(nodes);
    EACH(node, candidates.nodes) {
        arrput(nodes, *node);
    }
    AUTO_ARRAY bool *taken = NULL;
    AUTO_ARRAY node_entry_t **chosen = NULL;
    EACH(node, cluster->nodes.all) {
        arrput(taken, false);
    }
    for (ptrdiff_t index = 0; index < arrlen(nodes) && arrlen(chosen) < record->node_count; index++) {
        node_entry_t *node = nodes[index];
        AUTO_RECORD(problem) unfit = {0};
        if (!taken[node->position] && (index < had || node_takes_work(node)) &&
            check_node(cluster, record, occurrences, node, &unfit)) {
            taken[node->position] = true;
            arrput(chosen, node);
        }
    }
    free(record->nodes);
    record->nodes = nodes_fold(chosen);
    return arrlen(chosen) == record->node_count ||
           refuse_with_hint(problem, PROBLEM_NODES_BUSY, "only %td suitable nodes of partition %s are free then",
                            arrlen(chosen), record->partition);
}

static bool check_nodes(cluster_t *cluster, reservation_t *record, problem_t *problem) {
    AUTO_ARRAY node_entry_t **named = NULL;
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(record->partition) && !partition_find(cluster, record->partition)) {
        return refuse(problem, PROBLEM_INVALID_PARTITION);
    }
    if (!text_equal(record->nodes, ALL_NODES) &&
        !node_table_find_list(&cluster->nodes, record->nodes, &named, &error)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    AUTO_ARRAY span_t *occurrences = reservation_occurrences(record);
    if (record->node_count > 0) {
        return choose_nodes(cluster, record, occurrences, problem);
    }
    AUTO_ARRAY node_entry_t **nodes = reservation_find_nodes(cluster, record);
    EACH(node, nodes) {
        if (!check_node(cluster, record, occurrences, *node, problem)) {
            return false;
        }
    }
    return nodes || refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "a reservation needs Nodes or NodeCnt");
}

static void make_up_name(const cluster_t *cluster, reservation_t *record) {
    char *const *list = record->accounts ? record->accounts : record->users ? record->users : record->groups;
    const char *stem = list[0] + (list[0][0] == '-');
    for (ptrdiff_t number = arrlen(cluster->reservations) + 1; !record->name || reservation_find(cluster, record->name);
         number++) {
        text_replace_formatted(&record->name, "%s_%td", stem, number);
    }
}

static bool accept(call_t *call, const reservation_t *request, const reservation_entry_t *old, reservation_t *reply) {
    AUTO_RECORD(reservation) record = reservation_copy(request);
    AUTO_FREE char *error = NULL;
    if (!check_access(&record, call->problem)) {
        return false;
    }
    if (text_is_empty(record.name)) {
        text_set(&record.name, NULL);
        make_up_name(call->cluster, &record);
    }
    if (!name_check(record.name, &error)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_RESERVATION, "%s", error);
    }
    if (!sort_flags(&record, call->problem) || !check_times(call->cluster, &record, old, call->problem) ||
        !check_nodes(call->cluster, &record, call->problem)) {
        return false;
    }
    *reply = reservation_copy(&record);
    reservation_set(call->cluster, &record);
    return true;
}

bool handle_reservation_create(call_t *call, const reservation_t *request, reservation_t *reply) {
    if (reservation_find(call->cluster, request->name)) {
        return refuse(call->problem, PROBLEM_RESERVATION_EXISTS);
    }
    if (arrlen(call->cluster->reservations) >= MAX_RESERVATIONS) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_RESERVATION, "a cluster has at most %d reservations",
                                  MAX_RESERVATIONS);
    }
    return accept(call, request, NULL, reply);
}

bool handle_reservation_update(call_t *call, const reservation_t *request, reservation_t *reply) {
    const reservation_entry_t *old = reservation_find(call->cluster, request->name);
    return old ? accept(call, request, old, reply) : refuse(call->problem, PROBLEM_INVALID_RESERVATION);
}

bool handle_reservation_delete(call_t *call, const reservation_t *request, nothing_t *reply) {
    reservation_entry_t *reservation = reservation_find(call->cluster, request->name);
    if (!reservation) {
        return refuse(call->problem, PROBLEM_INVALID_RESERVATION);
    }
    EACH_JOB(job, &call->cluster->jobs) {
        job_t record = job_glance(job);
        if (reservation_is_used_by(&reservation->record, &record)) {
            return refuse_with_hint(call->problem, PROBLEM_RESERVATION_IN_USE, "by job %" PRId64 ", at least", job->id);
        }
    }
    reservation_delete(call->cluster, reservation);
    return true;
}
