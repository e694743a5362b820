// The process that owns one step at a time, from its claim to its result.
#pragma once

#include "nodeagent/wire.h"

// A holder that ends in any other way has died.
typedef enum {
    HOLDER_LEFT_NOTHING = 0,
    HOLDER_LEFT_DAEMONS = 10, // which a Prolog or Epilog has started, or which cannot be killed
} holder_exit_t;

// Runs the step, and then any that the launcher sends in its place. It has the descriptors of relay.h.
holder_exit_t holder_run(assignment_t *assignment);
