#include "controller/sched/victims.h"

#include "controller/sched/qos.h"

preempt_mode_t partition_preempt_mode(const cluster_t *cluster, const partition_t *partition) {
    const scheduling_t *settings = &cluster->conf.settings.scheduling;
    return partition->preempt_mode == PREEMPT_AS_CLUSTER ? settings->preempt_mode : partition->preempt_mode;
}

bool bid_may_preempt(const cluster_t *cluster, const bid_t *bid) {
    preempt_type_t type = cluster->conf.settings.scheduling.preempt_type;
    if (type != PREEMPT_BY_TIER) {
        return type == PREEMPT_BY_QOS && qos_preempts_any(cluster, bid->job);
    }
    EACH_PARTITION(partition, cluster) {
        if (partition->story.current.priority_tier < bid->candidates->partition->priority_tier) {
            return true;
        }
    }
    return false;
}

// Fills in how the job would be preempted. The mode is left as it is if the bid has no right to.
static void judge(const cluster_t *cluster, const bid_t *bid, victim_t *victim, int64_t *exempt_s) {
    const scheduling_t *settings = &cluster->conf.settings.scheduling;
    const job_t *job = job_record(victim->job);
    const partition_entry_t *partition = partition_find(cluster, job->partition);
    const qos_t *qos = job_qos(cluster, job);
    *exempt_s = qos && qos->preempt_exempt_s > 0 ? qos->preempt_exempt_s : settings->preempt_exempt_minutes * 60;
    if (settings->preempt_type == PREEMPT_BY_QOS && qos && qos_may_preempt(cluster, bid->job, job)) {
        victim->mode = preempt_mode_among(qos->preempt_mode);
        victim->mode = victim->mode == PREEMPT_AS_CLUSTER ? settings->preempt_mode : victim->mode;
        victim->grace_s = qos->grace_time_s;
        victim->standing = qos->priority;
    } else if (settings->preempt_type == PREEMPT_BY_TIER && partition &&
               partition->story.current.priority_tier < bid->candidates->partition->priority_tier) {
        victim->mode = partition_preempt_mode(cluster, &partition->story.current);
        victim->grace_s = partition->story.current.grace_time_s;
        victim->standing = partition->story.current.priority_tier;
    }
}

// Any job that is ending counts, as to wait for it is better than to preempt another.
static void consider(cluster_t *cluster, const bid_t *bid, job_entry_t *job, victims_t *victims) {
    const job_t *record = job_record(job);
    victim_t victim = {.key = record->id, .job = job, .mode = PREEMPT_OFF, .taken = true};
    int64_t exempt_s = 0;
    judge(cluster, bid, &victim, &exempt_s);
    if (!job_is_under_way(record) || (record->grace_end_ms && victim.mode != PREEMPT_OFF)) {
        victim.mode = PREEMPT_CANCEL;
        victim.spent = true;
    } else if (victim.mode == PREEMPT_SUSPEND) {
        victim.spent = record->state == JOB_SUSPENDED;
    }
    int64_t exposure_ms = record->start_time_ms + exempt_s * MS_PER_S;
    if (victim.mode == PREEMPT_SUSPEND) { // which loses no work, but must wait for the job's prolog to end
        exposure_ms = job_find_step(record, STEP_PROLOG, NULL) ? cluster->now_ms + MS_PER_S : 0;
    }
    if (victim.mode <= PREEMPT_OFF) {
        return;
    }
    if (victim.spent || exposure_ms <= cluster->now_ms) {
        hmputs(victims->by_id, victim);
    } else if (!victims->next_exposure_ms || exposure_ms < victims->next_exposure_ms) {
        victims->next_exposure_ms = exposure_ms;
    }
}

// Of equal standing, the job that started last has done the least work.
static int compare_losses(const void *a, const void *b) {
    const victim_t *first = a;
    const victim_t *second = b;
    int order = COMPARE(second->spent, first->spent);
    order = order ? order : COMPARE(first->standing, second->standing);
    order = order ? order : COMPARE(job_record(second->job)->start_time_ms, job_record(first->job)->start_time_ms);
    return order ? order : COMPARE(second->key, first->key);
}

victims_t victims_find(cluster_t *cluster, const bid_t *bid) {
    AUTO(victims_clear) victims_t found = {0};
    if (!bid_may_preempt(cluster, bid)) {
        return found;
    }
    EACH(node, bid->candidates->nodes) {
        for (ptrdiff_t index = 0; node_takes_work(*node) && index < arrlen((*node)->ledger.claims); index++) {
            int64_t job_id = (*node)->ledger.claims[index].job->id;
            if (!victims_get(&found, job_id)) {
                consider(cluster, bid, job_table_find(&cluster->jobs, job_id), &found);
            }
        }
    }
    victims_t sorted = {.next_exposure_ms = found.next_exposure_ms};
    if (found.by_id) { // sorting spoils the map's index, so it is built again
        qsort(found.by_id, hmlenu(found.by_id), sizeof *found.by_id, compare_losses);
    }
    EACH_VICTIM(victim, &found) {
        hmputs(sorted.by_id, *victim);
    }
    return sorted;
}

void victims_clear(victims_t *victims) {
    hmfree(victims->by_id);
}

victim_t *victims_get(const victims_t *victims, int64_t job_id) {
    victim_t *map = victims ? victims->by_id : NULL;
    return map ? hmgetp_null(map, job_id) : NULL;
}
