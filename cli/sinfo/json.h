// sinfo --json, in the layout of Slurm 22.05: an object for each node.
#pragma once

#include <stdio.h>

#include "common/protocol/node.h"

// `nodes` is a growing array of whole rows.
void nodes_print_json(const node_row_t **nodes, FILE *stream);
