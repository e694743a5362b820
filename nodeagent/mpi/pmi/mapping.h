// PMI_process_mapping, from which MPICH learns which ranks share a node.
#pragma once

#include <stdint.h>

// For a growing array with each rank's node: (vector,(FIRST NODE,NODES,RANKS ON EACH),...), which a reader repeats
// until it has placed every rank.
char *pmi_mapping(const int64_t *task_nodes);
