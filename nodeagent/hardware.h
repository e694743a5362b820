// What this machine has, as far as this process may use it: a cpuset or a container's limits narrow it.
#pragma once

#include "common/protocol/node.h"

bool hardware_find(hardware_t *hardware, char **error);

// The rest of a NodeName line.
char *hardware_describe(const hardware_t *hardware);
