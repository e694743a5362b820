// Signals as input, for commands that wait for several things at once; and the programs that such a command runs.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Blocks the signals that a user sends to end or prod a command, with SIGCHLD and SIGWINCH, and returns a descriptor
// that is readable when one has come. Under nohup, SIGHUP stays ignored.
int interrupts_divert(void);
// The next that has come, or 0.
int interrupts_take(int interrupts);

// SIGINT, SIGTERM, SIGHUP or SIGQUIT.
bool interrupt_means_end(int signal);

// Starts a program from PATH, with this process's environment and no signal blocked. `words` is a list of texts.
bool interrupts_spawn(char *const *words, pid_t *child, char **error);
