// What this machine has, as far as this process may use it: a cpuset or a container's limits narrow it.
#pragma once

#include "common/protocol/node.h"
#include "nodeagent/contain/enclosure.h"

// Also fills in the processors and the GPUs of `inventory`.
bool hardware_find(hardware_t *hardware, inventory_t *inventory, char **error);

// The rest of a NodeName line.
char *hardware_describe(const hardware_t *hardware);
