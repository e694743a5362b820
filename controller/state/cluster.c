#include "controller/state/cluster.h"

#include "controller/state/accounts.h"
#include "controller/state/billing.h"
#include "controller/state/charges.h"
#include "controller/state/dependencies.h"
#include "controller/state/leases.h"
#include "controller/state/lifecycle.h"
#include "controller/state/node_hardware.h"
#include "controller/state/node_service.h"
#include "controller/state/partitions.h"
#include "controller/state/reservations.h"
#include "controller/state/steps.h"

void cluster_layout_changed(cluster_t *cluster) {
    node_table_number(&cluster->nodes);
    partitions_gather_nodes(cluster);
    reservations_gather_nodes(cluster);
    totals_gather(cluster);
    charges_follow_partitions(cluster);
    shfree(cluster->known_fits);
    cluster->layout_changes++;
}

void cluster_configure(cluster_t *cluster, conf_t *conf) {
    conf_clear(&cluster->conf);
    cluster->conf = TAKE(*conf);
    cluster->jobs.next_id = MAX(cluster->jobs.next_id, cluster->conf.settings.first_job_id);
    nodes_configure(cluster);
    nodes_judge_hardware(cluster);
    partitions_configure(cluster);
    cluster_layout_changed(cluster);
}

cluster_t *cluster_new(world_t world, snapshot_t *snapshot, conf_t *conf, int64_t now_ms) {
    cluster_t *cluster = NEW(cluster_t);
    *cluster = (cluster_t){.world = world, .now_ms = now_ms, .start_time_ms = now_ms};
    job_table_init(&cluster->jobs, snapshot->last_job_id + 1);
    EACH(record, snapshot->nodes) {
        node_table_add(&cluster->nodes, record, now_ms);
    }
    EACH(story, snapshot->partitions) {
        partition_add(cluster, story);
    }
    EACH(record, snapshot->reservations) {
        reservation_add(cluster, record);
    }
    EACH(record, snapshot->jobs) {
        job_entry_t *job = job_table_add(&cluster->jobs, record);
        job_claim_shares(cluster, job);
        leases_watch(cluster, job->id, NO_STEP);
        job_fold(job);
    }
    EACH_JOB(job, &cluster->jobs) {
        dependencies_watch(cluster, job);
    }
    EACH(record, snapshot->steps) {
        step_recover(cluster, record);
    }
    cluster_configure(cluster, conf);
    accounts_restore(cluster, &snapshot->accounts);
    snapshot_clear(snapshot);
    return cluster;
}

void cluster_destroy(cluster_t **cluster) {
    cluster_t *ending = TAKE(*cluster);
    if (ending) {
        partitions_clear(ending);
        reservations_clear(ending);
        node_table_clear(&ending->nodes);
        job_table_clear(&ending->jobs);
        amounts_free(&ending->held_licenses);
        EACH(news, ending->step_ends) {
            step_news_clear(news);
        }
        arrfree(ending->step_ends);
        hmfree(ending->lease_silences);
        shfree(ending->known_fits);
        amounts_free(&ending->tres);
        account_table_clear(&ending->accounts);
        conf_clear(&ending->conf);
        statistics_clear(&ending->statistics);
        free(ending->store_trouble);
        free(ending);
    }
}
