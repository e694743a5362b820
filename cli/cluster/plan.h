#pragma once

#include "cli/cluster/daemon.h"
#include "cli/cluster/shape.h"

// The daemons that should run on this host, in the order of starting.
daemon_t *plan_daemons(const char *dir, const shape_t *shape, const conf_t *conf);
