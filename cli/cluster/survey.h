// What the controller knows of the agents on this host.
#pragma once

#include "cli/cluster/daemon.h"
#include "common/bus/client.h"

// The nodes, sorted by name, with only the fields that the functions below need.
bool survey_take(client_t *client, node_listing_t *survey, problem_t *problem);

// NULL if the controller has no such node.
const node_row_t *survey_find(const node_listing_t *survey, const char *node);

// Whether the agent that runs now, and not an earlier one, has registered and is heard.
bool survey_shows_ready(const node_listing_t *survey, const char *dir, const daemon_t *agent);
