// The agent's own few children. Jobs are not among them: forking a process of this size is slow.
#pragma once

#include <uv.h>

// Runs `program`, without arguments, in a session of its own. It reads /dev/null, writes to the agent's log, and gets
// the growing array `descriptors` from number 3 on. `environment` ends with NULL; if it is NULL, the agent's serves.
// Returns NULL on failure.
uv_process_t *spawn(uv_loop_t *loop, const char *program, char **environment, const int *descriptors, uv_exit_cb exited,
                    char **error);

// Frees the handle, and leaves the process alone.
void spawn_release(uv_process_t **process);
