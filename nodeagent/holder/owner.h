// Taking on the rights and limits of a job's owner. There is no way back, so these are for a holder's children.
#pragma once

#include "nodeagent/wire.h"

// The owner's uid and umask, the job's gid, and the owner's groups on this host.
bool owner_become(const launch_t *launch, char **error);

// The submitter's resource limits, as far as the site passes them on and this host's hard limits allow.
void owner_set_limits(const assignment_t *assignment);

// Undoes what the agent has for itself alone: its many descriptors, and any shelter from the OOM killer.
void owner_drop_daemon_allowances(const assignment_t *assignment);
