// The pipes and terminals between a holder and its tasks, and the flow between those and srun. Nothing here blocks.
// Output is read only while srun has credit for it, so a slow reader makes the tasks wait.
#pragma once

#include <poll.h>

#include "nodeagent/holder/tether.h"

typedef struct plumbing plumbing_t;

// A task's standard input, output and error; -1 for one that does not lead to srun.
typedef struct {
    int ends[3];
} task_streams_t;

// The tether and the plan must outlive it.
plumbing_t *plumbing_new(tether_t *tether, const task_plan_t *plan);
void plumbing_destroy(plumbing_t **plumbing);

// Connects the node's next task. The caller closes `streams` after the fork, and after a failure too.
bool plumbing_connect(plumbing_t *plumbing, int64_t rank, task_streams_t *streams, char **error);
void task_streams_close(task_streams_t *streams);

// Adds to a growing array what is worth waiting for; and then moves what that array shows to be ready.
void plumbing_watch(plumbing_t *plumbing, struct pollfd **watched);
void plumbing_move(plumbing_t *plumbing, const struct pollfd *watched);

// Tells srun of a task's end, after what the task has left in its pipes.
void plumbing_tell_exit(plumbing_t *plumbing, int64_t local_rank, tiding_t exit);

// For when no process is left. False while something has still to be read for want of credit.
bool plumbing_drain(plumbing_t *plumbing);

void plumbing_resize(plumbing_t *plumbing, const window_size_t *window);
// Closes the terminal of --pty, which a shell takes more seriously than SIGTERM.
void plumbing_hang_up(plumbing_t *plumbing);
