#pragma once

#include "cli/cluster/daemon.h"

// Copies the daemons' logs to standard error, restarts those that die, and reaps every child, as PID 1 must.
// On a signal to stop it stops the cluster; after `jitney down` it just returns.
// `lock` is the folder's, which the caller holds: it is released once `jitney down` can find this process.
bool supervise(const char *dir, daemon_t *daemons, int *lock, char **error);
