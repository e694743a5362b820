// The bus: it drops, repeats, holds up and so reorders what it is given, and loses all to and from a party that is cut
// off.
#pragma once

#include "tests/simulation/simulation.h"

// Copies the envelope and the body.
// Returns how many copies are on their way.
int network_send(simulation_t *simulation, int from, int to, const envelope_t *envelope, bytes_t body);
// The same for a record, as a notice to the controller.
void network_notify(simulation_t *simulation, int from, const envelope_t *envelope, const record_type_t *type,
                    const void *record);
