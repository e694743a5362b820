// How the launcher gives a further step to a holder that has finished one. That saves a fork, an exit and a cold
// address space, which together cost a short job more than its own script does.
#pragma once

#include "nodeagent/wire.h"

// A holder's descriptors, beside the standard three. None reaches a job.
enum {
    HOLDER_LISTENER = 3, // its step's claim
    HOLDER_RELAY,        // a SOCK_SEQPACKET socket from the launcher, who closes it to dismiss the holder
    HOLDER_BELL,         // a pipe that all holders share, to which one writes its process id when it is free
};

// For the launcher; it never blocks. False if the assignment is too large for this way, or the holder has gone.
bool relay_send(int relay, const assignment_t *assignment);

// For a holder: rings, and waits. Its last step must have been forgotten, since the next claim names the same socket.
bool relay_await(assignment_t *assignment);
