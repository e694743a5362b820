#include "controller/state/invariants.h"

#include <inttypes.h>
#include <string.h>

#include "common/notation/index_set.h"
#include "controller/state/charges.h"
#include "controller/state/steps.h"

#define REQUIRE(condition)                        \
    do {                                          \
        if (!(condition)) {                       \
            return fail(error, "%s", #condition); \
        }                                         \
    } while (0)

static bool times_agree_with_state(const job_t *job, char **error) {
    bool started = job->state != JOB_PENDING || job->shares;
    bool under_way = job->state == JOB_RUNNING || job->state == JOB_SUSPENDED;
    REQUIRE(job->state != JOB_COMPLETING);
    REQUIRE(started == (job->start_time_ms != 0));
    REQUIRE((started && !under_way) == (job->end_time_ms != 0));
    REQUIRE(!job->end_time_ms || job->end_time_ms - job->start_time_ms >= job->suspended_ms);
    REQUIRE(job->suspended_ms >= 0);
    REQUIRE(!under_way || job_phase(job) == PHASE_ACTIVE);
    return true;
}

static ptrdiff_t count_claims(const node_entry_t *node, const job_t *job, const share_t *share) {
    ptrdiff_t count = 0;
    EACH(claim, node->ledger.claims) {
        count += claim->job->id == job->id && claim->cpus == share->cpus &&
                 claim->suspended == (job->state == JOB_SUSPENDED);
    }
    return count;
}

static bool shares_are_claimed(cluster_t *cluster, const job_t *job, ptrdiff_t *held_count, char **error) {
    EACH(share, job->shares) {
        const node_entry_t *node = node_table_find(&cluster->nodes, share->node);
        REQUIRE(share->released || (node && count_claims(node, job, share) == 1));
        REQUIRE(share == job_find_share(job, share->node));
        *held_count += !share->released;
    }
    EACH(step, job->steps) {
        const share_t *share = job_find_share(job, step->node);
        REQUIRE(share && !share->released);
    }
    return true;
}

static bool steps_lie_in_shares(const job_entry_t *job, const job_t *record, char **error) {
    EACH(step, job->steps) {
        REQUIRE((*step)->state == JOB_RUNNING && step_running_part(*step, NULL));
        REQUIRE((*step)->attempt == record->restarts && (*step)->number < record->step_count);
        REQUIRE((*step)->stopped_by || job_is_under_way(record));
        EACH(part, (*step)->parts) {
            const share_t *share = job_find_share(record, part->share.node);
            REQUIRE(part->share.released || (share && !share->released));
            REQUIRE(part->share.tasks > 0 && part->share.tasks == arrlen(part->ranks));
        }
    }
    return true;
}

static bool job_is_indexed(cluster_t *cluster, const job_entry_t *job, const job_t *record, char **error) {
    AUTO_INDEX_SET tasks = index_set_of(record->array.tasks);
    REQUIRE(job->id == record->id && job->id < cluster->jobs.next_id);
    REQUIRE(job->phase == job_phase(record));
    REQUIRE(job->task_count == (job->array ? index_set_count(&tasks) : 1));
    REQUIRE(job->task_count == 1 || !record->shares);
    REQUIRE(!job->array || array_find_task(job->array, job->first_task) == job);
    REQUIRE(job->phase == PHASE_WAITING || !job->tickets);
    REQUIRE(!job->touched);
    return true;
}

static bool ledger_adds_up(const node_entry_t *node, char **error) {
    const ledger_t *ledger = &node->ledger;
    AUTO(ledger_clear) ledger_t fresh = {0};
    EACH(claim, ledger->claims) {
        arrput(fresh.claims, *claim);
        arrlast(fresh.claims).partition = text_copy(claim->partition);
    }
    ledger_describe(&fresh, &node->record.spec, ledger->shape.grain);
    size_t holders_size = ledger->shape.cpu_count * sizeof *ledger->running_holders;
    bool equal = fresh.kinds == ledger->kinds && fresh.busy_cpus == ledger->busy_cpus &&
                 fresh.free_cpus == ledger->free_cpus && fresh.held_memory_mb == ledger->held_memory_mb &&
                 !memcmp(fresh.held_gres, ledger->held_gres, sizeof fresh.held_gres) &&
                 !memcmp(fresh.free_socket_cpus, ledger->free_socket_cpus, sizeof fresh.free_socket_cpus) &&
                 !memcmp(fresh.running_holders, ledger->running_holders, holders_size);
    return equal || fail(error, "its ledger's counts do not follow from the claims");
}

static bool array_adds_up(const array_t *array, char **error) {
    AUTO_ARRAY job_entry_t **records = array_records(array);
    tally_t tally = {0};
    EACH(job, records) {
        tally.in_phase[(*job)->phase] += (*job)->task_count;
    }
    REQUIRE(!memcmp(&tally, &array->tally, sizeof tally));
    REQUIRE(arrlen(records) == arrlen(array->ranges) + hmlen(array->singles));
    return true;
}

bool invariants_hold(cluster_t *cluster, char **error) {
    tally_t tally = {0};
    ptrdiff_t unmatched_shares = 0;
    EACH_JOB(job, &cluster->jobs) {
        job_t record = job_glance(job);
        if (!times_agree_with_state(&record, error) || !job_is_indexed(cluster, job, &record, error) ||
            !steps_lie_in_shares(job, &record, error) ||
            !shares_are_claimed(cluster, &record, &unmatched_shares, error)) {
            return fail(error, "job %" PRId64 ": %s", job->id, *error);
        }
        tally.in_phase[job->phase] += job->task_count;
    }
    REQUIRE(!memcmp(&tally, &cluster->jobs.tally, sizeof tally));
    for (ptrdiff_t index = 0; index < hmlen(cluster->jobs.arrays); index++) {
        if (!array_adds_up(cluster->jobs.arrays[index].value, error)) {
            return fail(error, "array %" PRId64 ": %s", cluster->jobs.arrays[index].key, *error);
        }
    }
    EACH(node, cluster->nodes.all) {
        if (!ledger_adds_up(*node, error)) {
            return fail(error, "node %s: %s", node_name(*node), *error);
        }
        vacancy_t vacancy = node_vacancy(*node);
        REQUIRE(!memcmp(&vacancy, &cluster->nodes.vacancies[node - cluster->nodes.all], sizeof vacancy));
        EACH(claim, (*node)->ledger.claims) {
            REQUIRE(claim->job == job_table_find(&cluster->jobs, claim->job->id)->unfolded);
        }
        REQUIRE(!(*node)->record.future || (*node)->record.down);
        REQUIRE(!(*node)->record.down || arrlen((*node)->ledger.claims) == 0);
        unmatched_shares -= arrlen((*node)->ledger.claims);
    }
    REQUIRE(unmatched_shares == 0);
    return charges_add_up(cluster, error);
}
