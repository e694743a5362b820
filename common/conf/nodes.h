// NodeName, DownNodes and NodeSet lines. Each function takes all the lines of its kind, as a growing array.
#pragma once

#include "common/conf/conf.h"
#include "common/conf/syntax.h"

void nodes_read(pair_t *const *lines, conf_t *conf, findings_t *findings);

// These need the nodes.
void down_nodes_read(pair_t *const *lines, conf_t *conf, findings_t *findings);
void node_sets_read(pair_t *const *lines, conf_t *conf, findings_t *findings);
