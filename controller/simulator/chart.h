// Utilisation and queue length over time, as SVG.
#pragma once

#include "controller/simulator/replay.h"

// A line in each of two panels for each of a growing array of replays.
char *chart_draw(const figures_t *replays);
