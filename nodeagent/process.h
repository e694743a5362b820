// The tree of processes below this one.
#pragma once

#include "common/host/process_stat.h"

// Growing arrays of this process's children, and of all its descendants with each after its parent. The children in the
// growing array `spared` are left out, and so are their descendants.
pid_t *process_children(const pid_t *spared);
pid_t *process_descendants(const pid_t *spared);

// A growing array of this process's descendants, in which each is followed by its own. It costs nothing for the host's
// other processes, but may miss one while processes come and go: it is for measuring.
process_t *process_survey(void);

void process_signal_each(const pid_t *processes, int signal);
