// Holds a step to its bounds and measures it. This is all of nodeagent/contain that a holder calls.
#pragma once

#include <sys/types.h>

#include "nodeagent/wire.h"

typedef struct containment containment_t;

// Makes the step's cgroup, if it is to have one, with its limits. A failure, which is the node's, shows at the fork.
containment_t *containment_new(const assignment_t *assignment);
void containment_destroy(containment_t **containment);

// As fork, and the child is in the step's cgroup.
pid_t containment_fork(containment_t *containment, char **error);

// That child is a task, whose use is to be told apart. A script is task 0.
void containment_follow(containment_t *containment, int64_t rank, pid_t task);
// As waitpid for any child, without waiting.
pid_t containment_reap(containment_t *containment, int *status);

// For a child, once it has its environment and its standard error: binds it, and sets CUDA_VISIBLE_DEVICES.
// `local_rank` counts the step's tasks on this node. A script passes zeros.
bool containment_enter(const assignment_t *assignment, int64_t local_rank, int64_t rank, char **error);

// Kills what is in the cgroup, however fast it forks. Without one, it does nothing.
void containment_kill(containment_t *containment);

// When containment_look is next due, on the steady clock.
int64_t containment_next_look_ms(const containment_t *containment);

// These measure the step: the first if that is due, the second once its tasks have been reaped. They return NULL or,
// just once, a sentence for its output which says that it is out of memory. The caller then kills what is left of it.
char *containment_look(containment_t *containment);
char *containment_look_back(containment_t *containment);

// So far, with a fresh look at the living processes.
usage_t containment_usage(containment_t *containment);
// For when no process is left, and before the step's end is told: removes its cgroup, and returns its whole usage.
usage_t containment_end(containment_t *containment);
