// The daemon: it joins the roster to the bus, the holders and the clock.
#pragma once

#include <stdbool.h>

typedef struct {
    char *dir; // absolute
    char *node;
    char **features;
    bool pretend;
    bool stop_jobs; // stop every step, hand in the results if the controller is there, and exit
} agent_options_t;

// Returns on SIGTERM or SIGINT, leaving the steps running.
bool agent_run(const agent_options_t *options, char **error);
