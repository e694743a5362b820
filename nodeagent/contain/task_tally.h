// What each of a step's tasks on this node has used, with its descendants.
#pragma once

#include "nodeagent/contain/meter.h"

typedef struct {
    int64_t rank;
    pid_t process; // 0 once it has been reaped
    use_t most;    // of each measure, at any look
} tallied_task_t;

// `tasks` is a growing array. A rank is followed once: what runs after a script is not the script.
void task_tally_follow(tallied_task_t **tasks, int64_t rank, pid_t process);

void task_tally_look(tallied_task_t *tasks, const reading_t *reading);

// Reaps a child that has ended, and returns its status.
int task_tally_reap(tallied_task_t *tasks, reaped_t *reaped, pid_t child);

// Adds the tasks to the spreads of `usage`.
void task_tally_spread(const tallied_task_t *tasks, usage_t *usage);
