#pragma once

#include "cli/job/options.h"

// --distribution: NODES[:SOCKETS[:CORES]][,pack|nopack], or plane=SIZE.
option_handler_t set_distribution;

#define PLANE_PREFIX "plane="
