// The environment that this process's user would have after logging in on this host.
#pragma once

#include <stdbool.h>

// What `login` sets before it starts the shell, as a list of texts.
char **login_basic_variables(void);

// Runs $SHELL as a login shell, and replaces `variables` with those that it ends up with. If the shell does not tell,
// they stay, and standard error says so. Fails if the shell takes too long.
bool login_run_profile(char ***variables, char **error);
