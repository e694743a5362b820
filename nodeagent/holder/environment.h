// These replace the environment of the calling process, and so are for a holder's children.
#pragma once

#include "nodeagent/wire.h"

// Call it as the job's owner, with the job's files open. Later layers win: the login environment if it was asked for,
// the submitter's variables, the controller's, and what only the node knows.
bool environment_set_for_job(const assignment_t *assignment, char **error);

// For a Prolog or Epilog, which gets nothing from the submitter.
void environment_set_for_site(const assignment_t *assignment);

void environment_set_number(const char *name, int64_t number);
