#include "cli/cluster/plan.h"

daemon_t *plan_daemons(const char *dir, const shape_t *shape, const conf_t *conf) {
    daemon_t *daemons = NULL;
    daemons_add(&daemons, dir, DAEMON_BROKER, NULL);
    daemon_t *controller = daemons_add(&daemons, dir, DAEMON_CONTROLLER, NULL);
    daemon_add_argument(controller, "--conf");
    daemon_add_argument(controller, conf->path);
    EACH(node, conf->nodes) {
        daemon_t *agent = daemons_add(&daemons, dir, DAEMON_AGENT, node->name);
        if (shape_is_pretend(shape)) {
            daemon_add_argument(agent, "--pretend");
        }
    }
    return daemons;
}
