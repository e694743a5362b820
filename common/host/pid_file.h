// DIR/run/NAME.pid, for NAME broker, controller or node-NODE. A daemon holds a lock on its file for as long as it
// lives, so the lock and not the number in the file says whether it runs.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Makes this process the daemon `name`. Fails if another is.
bool pid_file_claim(const char *dir, const char *name, char **error);

// Whether the daemon runs. Its id is 0 if it runs in a PID namespace that this process cannot see into.
bool pid_file_is_held(const char *dir, const char *name, pid_t *holder);
