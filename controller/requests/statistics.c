// cluster.statistics and cluster.recount
#include "controller/requests/call.h"
#include "controller/state/privacy.h"

bool handle_cluster_statistics(call_t *call, const nothing_t *request, statistics_t *reply) {
    const cluster_t *cluster = call->cluster;
    const world_t *world = &cluster->world;
    statistics_t shown = cluster->statistics;
    shown.since_ms = MAX(shown.since_ms, cluster->start_time_ms);
    shown.time_ms = cluster->now_ms;
    shown.pending_jobs = cluster->jobs.tally.in_phase[PHASE_WAITING];
    shown.running_jobs = cluster->jobs.tally.in_phase[PHASE_ACTIVE];
    shown.last_event = world->last_sequence(world->context);
    shown.by_user = NULL;
    *reply = statistics_copy(&shown);
    EACH(tally, cluster->statistics.by_user) {
        if (may_see(cluster, call->sender, PRIVATE_JOBS | PRIVATE_USERS, tally->uid)) {
            request_tally_t named = *tally;
            named.name = tally->uid == NO_UID ? NULL : text_copy(world->identify(world->context, tally->uid, 0)->user);
            arrput(reply->by_user, named);
        }
    }
    return true;
}

bool handle_cluster_recount(call_t *call, const nothing_t *request, nothing_t *reply) {
    statistics_clear(&call->cluster->statistics);
    call->cluster->statistics.since_ms = call->cluster->now_ms;
    return true;
}
