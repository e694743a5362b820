// Keeps a monitor's view up to date: from a snapshot, then by events, and again whenever the cluster has been away.
#pragma once

#include "cli/web/monitor.h"

_Noreturn void follow_for_ever(monitor_t *monitor, client_t *client);
