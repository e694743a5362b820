// cluster.info and cluster.configuration
#include "common/version.h"
#include "controller/requests/call.h"
#include "controller/state/privacy.h"

bool handle_cluster_info(call_t *call, const nothing_t *request, cluster_info_t *reply) {
    const cluster_t *cluster = call->cluster;
    *reply = (cluster_info_t){
        .name = text_copy(cluster->conf.settings.node.cluster_name),
        .host = text_copy(cluster->world.host),
        .version = text_copy(JITNEY_VERSION),
        .pid = cluster->world.pid,
        .start_time_ms = cluster->start_time_ms,
        .time_ms = cluster->now_ms,
        .message_timeout_s = cluster->conf.settings.message_timeout_s,
        .conf_path = text_copy(cluster->conf.path),
        .running_jobs = cluster->jobs.tally.in_phase[PHASE_ACTIVE],
        .pending_jobs = cluster->jobs.tally.in_phase[PHASE_WAITING],
        .hides_jobs = !may_see(cluster, call->sender, PRIVATE_JOBS, NO_UID),
        .next_job_id = cluster->jobs.next_id,
        .store_trouble = text_copy(cluster->store_trouble),
    };
    return true;
}

bool handle_cluster_configuration(call_t *call, const nothing_t *request, configuration_t *reply) {
    *reply = configuration_copy(&call->cluster->conf.shown);
    return true;
}
