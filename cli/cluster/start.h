#pragma once

#include "cli/cluster/daemon.h"

// Starts those of `daemons` that do not run, and returns when all of them serve. On failure, or a signal to stop,
// the ones that it started are stopped again. The caller holds the folder's lock and the signals.
bool start_cluster(const char *dir, daemon_t *daemons, int64_t message_timeout_s, char **error);
