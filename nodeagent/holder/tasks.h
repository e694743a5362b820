// One of srun's steps on this node.
#pragma once

#include "nodeagent/holder/supervisor.h"

// Waits for srun's plan, and runs the tasks. Returns when no process is left, and srun has all of their output or is
// not to be waited for any longer: it has gone, or the step was told to stop and KillWait is over.
step_result_t tasks_run(supervisor_t *supervisor, const assignment_t *assignment);
