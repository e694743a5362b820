// The controller's event loop. Messages go to the core as they come; what it does gathers in a batch, which is
// committed on another thread as soon as the one before has been, and only then sent.
#pragma once

#include <stdbool.h>

// Runs until SIGTERM or SIGINT.
bool loop_run(const char *dir, const char *conf_path, char **error);
