// Running the programs that lie beside this one. A command is a list of texts: the program's name, then its arguments.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Starts the command in a session of its own, in /, with default signals and no descriptor of ours. Both of its
// outputs are appended to `log_path`.
bool process_start(char *const *command, const char *log_path, pid_t *child, char **error);

// Replaces this process with the command. Returns only on failure.
bool process_become(char *const *command, char **error);

// Runs the command to its end and returns the first line that it printed; NULL if it failed.
char *process_read_line(char *const *command, char **error);

// "exited with status 1", from what waitpid gave.
char *process_describe_end(int status);
