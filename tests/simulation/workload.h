// What users and administrators ask of the cluster.
#pragma once

#include "tests/simulation/simulation.h"

// One request, at random.
void workload_move(simulation_t *simulation);

// Asks for whatever a person would have to, for the queue to empty: nodes back in service, holds lifted, endless and
// hopeless jobs cancelled. It repeats no request whose effect is stored, so it hides no lost order.
void workload_tidy(simulation_t *simulation);
