// Starting the daemons that host.conf calls for.
#pragma once

#include "common/host/host_conf.h"

// As systemd's services if the folder is the system's and systemd runs, else through `jitney up`. Returns when the
// controller answers. In the foreground this process becomes `jitney up --foreground`.
bool services_start(const char *dir, const host_conf_t *host, bool foreground, char **error);
