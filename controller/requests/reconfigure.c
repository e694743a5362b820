// cluster.reconfigure
#include "controller/requests/call.h"

bool handle_cluster_reconfigure(call_t *call, const nothing_t *request, configuration_t *reply) {
    const world_t *world = &call->cluster->world;
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    if (!world->read_conf(world->context, &conf, &error)) {
        return refuse_with_detail(call->problem, PROBLEM_BAD_CONFIGURATION, "%s", error);
    }
    reply->warnings = texts_copy(conf.shown.warnings);
    cluster_configure(call->cluster, &conf);
    return true;
}
