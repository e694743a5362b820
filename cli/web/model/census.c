#include "cli/web/model/census.h"

#include <string.h>

#include "cli/web/model/occupancy.h"
#include "common/base/utf8.h"

// These are listed even when no node is in them, so that an alert has a series to watch.
static const char *const usual_node_states[] = {"idle",     "mixed",   "allocated", "completing",
                                                "draining", "drained", "down",      "unknown"};

// Groups that are found by name.
typedef struct {
    census_group_t *groups;
    struct {
        char *key;
        size_t value;
    } * positions;
} group_index_t;

static census_group_t *group_named(group_index_t *index, const char *name) {
    AUTO_FREE char *repaired = utf8_is_valid(name) ? NULL : utf8_repair(name);
    name = text_or(repaired, name);
    if (shgeti(index->positions, name) < 0) {
        arrput(index->groups, (census_group_t){.name = text_copy(name)});
        shput(index->positions, arrlast(index->groups).name, arrlenu(index->groups) - 1);
    }
    return &index->groups[shget(index->positions, name)];
}

static census_group_t *take_groups(group_index_t *index) {
    shfree(index->positions);
    return TAKE(index->groups);
}

static state_count_t *nodes_in_state(census_group_t *group, const char *state) {
    EACH(counted, group->nodes) {
        if (text_equal(counted->state, state)) {
            return counted;
        }
    }
    arrput(group->nodes, (state_count_t){.state = text_copy(state)});
    return &arrlast(group->nodes);
}

static void expect_nodes(census_group_t *group) {
    for (size_t index = 0; index < COUNT_OF(usual_node_states); index++) {
        nodes_in_state(group, usual_node_states[index]);
    }
}

static void count_node(census_group_t *group, const occupancy_t *occupancy) {
    const node_row_t *row = &occupancy->row;
    AUTO_FREE char *state = occupancy_state(occupancy);
    nodes_in_state(group, state)->count++;
    group->silent_nodes += !row->responding;
    resources_add(&group->capacity, resources_of_node(&row->node), 1);
    resources_add(&group->held, occupancy->held, 1);
    if (occupancy_is_troubled(occupancy)) {
        resources_add(&group->unavailable, resources_of_node(&row->node), 1);
        resources_add(&group->unavailable, occupancy->held, -1);
    }
}

static void count_job(census_group_t *group, const mirrored_job_t *job, int64_t time_ms) {
    group->pending += job->state == JOB_PENDING ? job->task_count : 0;
    group->running += job->state == JOB_RUNNING;
    group->suspended += job->state == JOB_SUSPENDED;
    group->completing += job->state == JOB_COMPLETING;
    if (job->state == JOB_PENDING && job->record.eligible_time_ms) {
        group->longest_wait_ms = MAX(group->longest_wait_ms, time_ms - job->record.eligible_time_ms);
    }
}

static void count_for_holder(group_index_t *holders, const char *name, const mirrored_job_t *job, int64_t time_ms) {
    if (!text_is_empty(name)) {
        census_group_t *group = group_named(holders, name);
        count_job(group, job, time_ms);
        resources_add(&group->held, resources_held(&job->record), 1);
    }
}

static void count_in_partitions(group_index_t *partitions, const mirrored_job_t *job, int64_t time_ms) {
    AUTO_TEXTS char **names = text_split(mirrored_partition(job), ",");
    EACH(name, names) {
        count_job(group_named(partitions, *name), job, time_ms);
    }
}

static int compare_by_use(const void *first, const void *second) {
    const census_group_t *a = first;
    const census_group_t *b = second;
    int order = a->held.cpus != b->held.cpus ? COMPARE(b->held.cpus, a->held.cpus) : COMPARE(b->pending, a->pending);
    return order ? order : strcmp(a->name, b->name);
}

static void count_nodes(const view_t *view, census_group_t *cluster, group_index_t *partitions) {
    expect_nodes(cluster);
    EACH(row, view->survey.partitions.rows) {
        expect_nodes(group_named(partitions, row->partition.name));
    }
    AUTO_OCCUPANCIES *occupancies = occupancies_of(view);
    EACH(occupancy, occupancies) {
        count_node(cluster, occupancy);
        EACH(name, occupancy->row.partitions) {
            count_node(group_named(partitions, *name), occupancy);
        }
    }
}

census_t census_take(const view_t *view, int64_t time_ms) {
    census_group_t cluster = {.name = utf8_repair(text_or(view->survey.info.name, ""))};
    group_index_t partitions = {0};
    group_index_t users = {0};
    group_index_t accounts = {0};
    count_nodes(view, &cluster, &partitions);
    EACH_MIRRORED(slot, &view->mirror) {
        const mirrored_job_t *job = slot->value;
        if (job_is_finished(&job->record)) {
            continue;
        }
        count_job(&cluster, job, time_ms);
        count_in_partitions(&partitions, job, time_ms);
        count_for_holder(&users, job->record.user, job, time_ms);
        count_for_holder(&accounts, job->record.request.account, job, time_ms);
    }
    if (view->survey.info.hides_jobs) {
        cluster.running = view->survey.info.running_jobs - cluster.suspended;
        cluster.pending = view->survey.info.pending_jobs;
    }
    census_t census = {
        .partitions = take_groups(&partitions), .users = take_groups(&users), .accounts = take_groups(&accounts)};
    arrput(census.cluster, cluster);
    array_sort(census.users, compare_by_use);
    array_sort(census.accounts, compare_by_use);
    return census;
}
