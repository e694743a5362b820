// The process that owns one step, from its claim to its result.
#pragma once

#include "nodeagent/wire.h"

// A holder that ends in any other way has died.
typedef enum {
    HOLDER_LEFT_NOTHING = 0,
    HOLDER_LEFT_DAEMONS = 10, // which a Prolog or Epilog has started, or which cannot be killed
} holder_exit_t;

// `listener` is the step's claim.
holder_exit_t holder_run(const assignment_t *assignment, int listener);
