// A subscriber around the real cursor, which keeps every event that it is given.
#pragma once

#include "common/bus/cursor.h"
#include "tests/simulation/simulation.h"

typedef struct monitor {
    simulation_t *simulation;
    int index;
    cursor_t cursor;
    bool asking;
    event_t *seen; // a growing array
} monitor_t;

// `topic` may be empty, for all. `after` is as for a cursor.
monitor_t *monitor_new(simulation_t *simulation, int index, const char *topic, int64_t after);
void monitor_destroy(monitor_t **monitor);

void monitor_receive(monitor_t *monitor, const message_t *message);
