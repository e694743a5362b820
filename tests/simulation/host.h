// A node: an agent around the real roster, and the processes and the spool that outlive it.
#pragma once

#include "tests/simulation/simulation.h"

typedef struct host host_t;

// A script is "#!" and this: it runs for so many milliseconds, or until it is stopped if that is 0, and exits so.
#define SCRIPT_FORMAT "#!%d %d"

host_t *host_new(simulation_t *simulation, int index);
void host_destroy(host_t **host);

// 0 for n1.
int host_index(const char *node);

void host_receive(host_t *host, const message_t *message);
void host_reboot(host_t *host);
// Its wall clock jumps.
void host_shift_clock(host_t *host, int64_t shift_ms);

// A step that it still runs or remembers, in words; NULL if there is none.
char *host_leftover(const host_t *host);
