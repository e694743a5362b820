// -M, --clusters. Commands reach one cluster only, so the option can but confirm which.
#pragma once

#include "common/bus/client.h"

// Asks the controller for its cluster's name, and returns it if `names` (with commas) holds it or "all".
// Complains, as `program`, of each other name; and of the cause, if it returns NULL.
char *clusters_resolve(client_t *client, const char *program, const char *names);
