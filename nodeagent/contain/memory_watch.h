// Follows a step's use of memory and, where the kernel does not keep its limit, finds when it is past it.
#pragma once

#include "nodeagent/contain/task_tally.h"
#include "nodeagent/wire.h"

typedef struct {
    const assignment_t *assignment;
    const char *cgroup; // the step's, if it has the memory controller
    int64_t start_ms;
    int64_t next_look_ms; // on the steady clock
    usage_t usage;        // as of the last look
    tallied_task_t *tasks;
    reaped_t reaped;
    int64_t most_shared_kb;
    bool has_posted;
} memory_watch_t;

memory_watch_t memory_watch_start(const assignment_t *assignment, const char *cgroup);
void memory_watch_stop(memory_watch_t *watch);

// These return NULL or, if the step is out of memory, a sentence with the limit and the peak.
char *memory_watch_look(memory_watch_t *watch);
// For when the tasks have been reaped. It is quick.
char *memory_watch_look_back(memory_watch_t *watch);
