// What srun tells each node to run, and its own ends of the tasks' streams.
#pragma once

#include "cli/srun/lines.h"
#include "cli/srun/multi_prog.h"
#include "cli/srun/options.h"
#include "common/protocol/step_requests.h"
#include "common/protocol/task_io.h"

typedef struct {
    lines_t output;
    lines_t errors;
} task_lines_t;

typedef struct {
    task_plan_t common;     // without programs under --multi-prog
    multi_prog_t *programs; // or NULL
    int input;              // what the tasks' input is read from; -1 if srun passes none on
    task_lines_t *lines;    // by rank
    struct {
        char *key;
        int value;
    } * files; // that srun has opened, by path
} plan_t;

// Fills in a zeroed plan, which the caller clears even after a failure. It opens the files that srun reads and writes.
bool plan_make(plan_t *plan, const srun_options_t *options, const step_grant_t *grant, char **error);
void plan_clear(plan_t *plan);

task_plan_t plan_for_node(const plan_t *plan, const step_part_t *part);
