// The HTTP server: a thread for each connection, and nothing but GET and HEAD.
#pragma once

#include "cli/web/monitor.h"

typedef struct server server_t;

// Listens on `address`, a name or a number; port 0 takes any that is free. On a loopback address, or if there are
// `host_names` (a growing array), it answers only requests for localhost, for an address, or for one of those. A page
// from elsewhere could otherwise read it through a name that it points there.
server_t *server_start(const char *address, int64_t port, char *const *host_names, monitor_t *monitor, char **error);

// http://127.0.0.1:7462/
const char *server_url(const server_t *server);
