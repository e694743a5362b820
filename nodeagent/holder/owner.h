// Taking on the rights and limits of a job's owner. There is no way back, so only a holder's children do it.
#pragma once

#include "nodeagent/wire.h"

// For a holder of several tasks: spares each the loading of the usual name services, a quarter of its launch.
void owner_preload_name_services(void);

// The owner's uid and umask, the job's gid, and the owner's groups on this host, which it looks up unless it is given
// them.
bool owner_become(const launch_t *launch, const int64_t *groups, char **error);

// The owner's groups on this host, as a growing array; NULL if the user is not the same here as on the head.
int64_t *owner_look_up(const launch_t *launch, char **error);

// The submitter's resource limits, as far as the site passes them on and this host's hard limits allow.
void owner_set_limits(const assignment_t *assignment);

// Undoes what the agent has for itself alone: its many descriptors, and any shelter from the OOM killer.
void owner_drop_daemon_allowances(const assignment_t *assignment);
