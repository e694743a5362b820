#include "cli/clusters.h"

#include <strings.h>

#include "common/command/complain.h"

char *clusters_resolve(client_t *client, const char *program, const char *names) {
    AUTO_RECORD(cluster_info) cluster = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_info(client, NULL, &cluster, &problem)) {
        AUTO_FREE char *lead = text_format("%s: error: ", program);
        complain_of_problem(program, lead, &problem);
        return NULL;
    }
    AUTO_TEXTS char **wanted = text_split(names, ",");
    bool named = false;
    EACH(name, wanted) {
        if (strcasecmp(*name, "all") == 0 || strcasecmp(*name, cluster.name) == 0) {
            named = true;
        } else {
            complain(program, "No cluster '%s' known by database.", *name);
        }
    }
    if (!named) {
        complain(program, "'%s' can't be reached now, or it is an invalid entry for --cluster. This cluster is '%s'.",
                 names, cluster.name);
    }
    return named ? TAKE(cluster.name) : NULL;
}
