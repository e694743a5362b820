// The table of scontrol's commands.
#pragma once

#include "cli/scontrol/session.h"

// Runs the command that the first of `words`, a growing array, names.
bool dispatch_command(session_t *session, char **words);

// The options and the commands, on standard output.
void dispatch_print_help(void);
