// Printing the figures of a growing array of replays.
#pragma once

#include <stdio.h>

#include "controller/simulator/replay.h"

// A column for each.
void summary_print_table(const figures_t *replays, FILE *out);
// A line for each.
void summary_print_json(const figures_t *replays, FILE *out);
