// Stands in for the clocks, the log and the user database: the linker takes these definitions, and so leaves those of
// common/host/clock.c, common/host/log.c and controller/daemon/users.c in their archives.
#pragma once

#include "tests/simulation/simulation.h"

// They belong to this simulation from now on.
void surroundings_enter(const simulation_t *simulation);
