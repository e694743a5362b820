#pragma once

#include <pwd.h>

#include "cli/job/options.h"

// By name or number. NULL if there is none.
const struct passwd *identity_find_user(const char *name);

// --uid and --gid. The cluster takes a job's owner from the kernel, so this process becomes that user for good.
bool identity_assume(const job_options_t *options, char **error);
