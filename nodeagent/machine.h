// What the agent tells the controller about itself and its host.
#pragma once

#include "common/protocol/agent.h"

agent_info_t machine_agent_info(bool pretend);

// Changes when steps may have vanished without a trace: at a reboot, when a container restarts, or with a new spool.
char *machine_incarnation(const char *spool_identity);

// Sets the load and the free memory.
void machine_measure(report_t *report);
