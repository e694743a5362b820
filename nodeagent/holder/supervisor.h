// A holder's watch over its processes. While it waits for them, it carries out the agent's instructions.
// The holder is a subreaper, so a process cannot leave the step by calling setsid or by outliving its parent.
#pragma once

#include <poll.h>

#include "nodeagent/holder/task.h"

typedef struct supervisor supervisor_t;

supervisor_t *supervisor_new(const assignment_t *assignment, int listener);
void supervisor_destroy(supervisor_t **supervisor);

// Forks a child for `task`, and returns how that child ended. At the deadline, on the steady clock, all is killed.
step_result_t supervisor_run(supervisor_t *supervisor, task_t *task, const char *program, int64_t deadline_ms);

// For a step of several tasks, which forks them and waits for them itself.
typedef struct {
    void (*instructed)(void *context, const instruction_t *instruction); // before the supervisor obeys
    void (*remark)(void *context, const char *text);                     // in place of remark_from_holder
    void (*reaped)(void *context, pid_t child, int status);
    void *context;
} supervisor_client_t;

void supervisor_set_client(supervisor_t *supervisor, supervisor_client_t client);

// As fork. The child is contained, leads a session, and has default signals.
pid_t supervisor_fork(supervisor_t *supervisor, char **error);
// The same for a task, whose use is tallied under its rank.
pid_t supervisor_fork_task(supervisor_t *supervisor, int64_t rank, char **error);

// Waits until the deadline, or until something happens to the step or to the descriptors of a growing array.
void supervisor_turn(supervisor_t *supervisor, struct pollfd **watched, int64_t deadline_ms);
// Once a task has been reaped: finds out if the kernel killed it for its memory.
void supervisor_look_back(supervisor_t *supervisor);

// As if the agent had said so.
void supervisor_stop(supervisor_t *supervisor, stop_cause_t cause, int64_t grace_ms);
void supervisor_signal(supervisor_t *supervisor, int signal, signal_target_t target);

stop_cause_t supervisor_stop_cause(const supervisor_t *supervisor);
// When a step that was told to stop is due to be killed; else NO_DEADLINE.
int64_t supervisor_grace_ends_ms(const supervisor_t *supervisor);
// It has had SIGSTOP, and no SIGCONT since.
bool supervisor_is_paused(const supervisor_t *supervisor);

// Dropped while no agent is connected.
void supervisor_send(supervisor_t *supervisor, const dispatch_t *dispatch);

// Whether some process has outlived SIGKILL for UnkillableStepTimeout. Nothing waits for it any longer.
bool supervisor_has_given_up(const supervisor_t *supervisor);
// Then, its name and id; else NULL.
char *supervisor_survivor(const supervisor_t *supervisor);

// Returns when no process is left, or it has given up.
void supervisor_kill_the_rest(supervisor_t *supervisor);
bool supervisor_has_children(supervisor_t *supervisor);
// For after that: removes the step's cgroup, and returns what its processes have used.
usage_t supervisor_finish(supervisor_t *supervisor);

// Sends the outcome to each agent that connects before the deadline.
void supervisor_offer(supervisor_t *supervisor, const outcome_t *outcome, int64_t deadline_ms);

// Gives the outcome to the agent, if one is there, and waits until that hangs up: it has forgotten the step, or died.
void supervisor_hand_to_agent(supervisor_t *supervisor, const outcome_t *outcome, int64_t deadline_ms);
