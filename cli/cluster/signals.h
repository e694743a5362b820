// `jitney up` takes its signals when it is ready for them, so that it is never cut off between two daemons.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Holds back the requests to stop (SIGTERM, SIGINT, and SIGHUP unless under nohup), SIGCHLD and SIGPIPE.
void signals_hold(void);

bool signals_ask_to_stop(void);

// Returns when a child has ended or the time is up; or true, if asked to stop.
bool signals_wait(int64_t timeout_ms);
