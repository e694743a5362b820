// A process gets SIGTERM, and SIGKILL if it has not gone a few seconds later. The caller holds the folder's lock.
#pragma once

#include "cli/cluster/daemon.h"

// Stops the agents, their jobs unless those are to be kept, and then the other daemons, whoever started them.
// It goes on past a failure, so as to leave as little as possible.
bool stop_cluster(const char *dir, bool keep_jobs, char **error);

// Stops those of `daemons` that this process started. If no others run, the cluster is marked as down.
void stop_children(const char *dir, daemon_t *daemons);

// The nodes that may hold steps, running or not yet reported: a list of texts.
char **stop_find_busy_nodes(const char *dir);
