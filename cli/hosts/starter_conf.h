#pragma once

#include <stdbool.h>

// Writes a first slurm.conf, with memory figures that suit machines like this one.
bool starter_conf_write(const char *path, char **error);
