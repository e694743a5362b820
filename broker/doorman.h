// Decides which connections the broker takes, so that nobody can use up its descriptors.
//
// ZeroMQ has no hook for this, and aborts the process when accepting on a unix socket finds no descriptor free. So the
// broker has an accept4 of its own (in main.c), which the dynamic linker gives to ZeroMQ in place of the C library's.
#pragma once

#include <stdbool.h>

// Whether to keep a connection that has just been accepted. Root and the cluster's owner may use every descriptor but a
// few. Any other user has a share, and all connections from the network together have one. Any thread may ask.
bool doorman_admits(int connection);
