// Fills in what a NodeName line leaves unsaid about CPUs, and settles its contradictions, as Slurm does.
#pragma once

#include "common/conf/findings.h"
#include "common/conf/node_keys.h"

// Returns false after a mistake.
bool topology_resolve(const node_line_t *line, place_t place, hardware_t *hardware, findings_t *findings);
