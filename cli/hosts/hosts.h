// The commands inside jitney-hosts. Each gets the arguments from its own name on.
#pragma once

#include <stdbool.h>

bool init_run(int argc, char **argv, char **error);
bool join_run(int argc, char **argv, char **error);
bool key_run(int argc, char **argv, char **error);
