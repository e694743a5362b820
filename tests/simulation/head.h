// The controller's process, around the real clerk. It can crash before or after any write or message, and its commits
// can fail, with or without having reached the disk.
#pragma once

#include "controller/daemon/clerk.h"
#include "tests/simulation/simulation.h"

void head_create(simulation_t *simulation);
void head_destroy(simulation_t *simulation);

void head_receive(simulation_t *simulation, const message_t *message);

// NULL while the controller is dead, or has changes that are not stored yet.
clerk_t *head_at_rest(const simulation_t *simulation);

// Writes a slurm.conf: at random, or else one with every node and license in it.
void head_write_conf(simulation_t *simulation, bool complete);
