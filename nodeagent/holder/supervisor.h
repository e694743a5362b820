// A holder's watch over its processes. While it waits for them, it carries out the agent's instructions.
// The holder is a subreaper, so a process cannot leave the step by calling setsid or by outliving its parent.
#pragma once

#include "nodeagent/holder/task.h"

typedef struct supervisor supervisor_t;

supervisor_t *supervisor_new(const assignment_t *assignment, int listener);
void supervisor_destroy(supervisor_t **supervisor);

// Forks a child for `task`, and returns how that child ended. At the deadline, on the steady clock, all is killed.
step_result_t supervisor_run(supervisor_t *supervisor, task_t *task, const char *program, int64_t deadline_ms);

// Returns when no process is left.
void supervisor_kill_the_rest(supervisor_t *supervisor);
bool supervisor_has_children(supervisor_t *supervisor);
// For after that: removes the step's cgroup, and returns what its processes have used.
usage_t supervisor_finish(supervisor_t *supervisor);

// Sends the outcome to each agent that connects before the deadline.
void supervisor_offer(supervisor_t *supervisor, const outcome_t *outcome, int64_t deadline_ms);
