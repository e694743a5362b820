// The part of the workload that sacctmgr would make: accounts, qualities of service and their limits.
#pragma once

#include "controller/state/cluster.h"
#include "tests/simulation/simulation.h"

#define FAST_QOS "fast" // once the accounts have been changed; it preempts the usual one

// Puts other limits in place of those that there are, and may move a user to another account.
void accounts_change(simulation_t *simulation);

void accounts_lift_limits(simulation_t *simulation, const account_story_t *stored);
