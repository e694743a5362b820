// What a holder's children do between fork and exec.
#pragma once

#include "nodeagent/wire.h"

// Returns an exit code, unless it has become another program. An error says why `program` could not be started.
typedef int task_t(const assignment_t *assignment, const char *program, char **error);

// Begins the error of task_become_script if the owner or the work folder is missing, as they may not be on other nodes.
#define SUSPECT_MARK "\x01"

// As the job's owner, in its folder, with its files, environment and limits. TaskProlog runs before the script.
task_t task_become_script;
task_t task_run_epilog;

// A Prolog or Epilog, as the agent's user.
task_t task_become_site_program;

// "NODE: cause", naming the host too if it has another name.
char *task_name_host(const assignment_t *assignment, const char *cause);
