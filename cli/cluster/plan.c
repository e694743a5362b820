#include "cli/cluster/plan.h"

static void add_host_agent(daemon_t **daemons, const char *dir, const host_conf_t *host) {
    daemon_t *agent = daemons_add(daemons, dir, DAEMON_AGENT, host->name);
    EACH(feature, host->features) {
        daemon_add_argument(agent, "--features");
        daemon_add_argument(agent, *feature);
    }
}

daemon_t *plan_daemons(const char *dir, const shape_t *shape, const conf_t *conf) {
    daemon_t *daemons = NULL;
    daemons_add(&daemons, dir, DAEMON_BROKER, NULL);
    if (shape->host.part != HOST_MEMBER) {
        daemon_t *controller = daemons_add(&daemons, dir, DAEMON_CONTROLLER, NULL);
        daemon_add_argument(controller, "--conf");
        daemon_add_argument(controller, conf->path);
    }
    if (shape->host.part != HOST_ALONE) {
        if (!shape->host.no_agent) {
            add_host_agent(&daemons, dir, &shape->host);
        }
        return daemons;
    }
    EACH(node, conf->nodes) {
        daemon_t *agent = daemons_add(&daemons, dir, DAEMON_AGENT, node->name);
        if (shape_is_pretend(shape)) {
            daemon_add_argument(agent, "--pretend");
        }
    }
    return daemons;
}
