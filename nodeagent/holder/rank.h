// What one of srun's tasks does between fork and exec.
#pragma once

#include "nodeagent/holder/plumbing.h"

typedef struct {
    const assignment_t *assignment; // with the plan's context in its launch
    const task_plan_t *plan;
    int64_t local_rank;
    task_streams_t streams;
    int failure_pipe; // for the reason why the task could not start
    int mpi_socket;   // or -1
} rank_t;

// As the job's owner, in the step's folder, with its files, environment and limits, and between the task prologs and
// epilogs of the site and the user.
_Noreturn void rank_become(rank_t rank);

// Whether the tasks write files on the node that must first be emptied.
bool rank_files_need_emptying(const task_plan_t *plan);
// Does that for all of the node's tasks, since they may share a file. A file that cannot be opened is left to its task.
_Noreturn void rank_empty_files(rank_t rank);
