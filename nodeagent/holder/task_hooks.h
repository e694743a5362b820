// TaskProlog and TaskEpilog. Call these as the job's owner, with the job's files and environment.
#pragma once

#include "nodeagent/wire.h"

// Does nothing if the site has none. If it fails, `exit_code` becomes its own.
bool task_prolog_run(const assignment_t *assignment, int *exit_code, char **error);
// The same for any such program, or none.
bool task_prolog_run_program(const char *program, int *exit_code, char **error);

// Obeys a TaskProlog's output: "export NAME=VALUE" and "unset NAME" change this process's environment, and
// "print TEXT" writes to `descriptor`. Other lines mean nothing.
void task_prolog_obey(const char *output, int descriptor);

bool task_epilog_run(const char *program, char **error);
