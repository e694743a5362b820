// The words in which commands show a node's state.
#pragma once

#include "common/protocol/node.h"

// What a node is, apart from its flags: draining, completing, not responding. In the order in which sinfo sorts.
#define NODE_BASES(E)              \
    E(NODE_UNKNOWN, "UNKNOWN")     \
    E(NODE_DOWN, "DOWN")           \
    E(NODE_IDLE, "IDLE")           \
    E(NODE_ALLOCATED, "ALLOCATED") \
    E(NODE_MIXED, "MIXED")         \
    E(NODE_FUTURE, "FUTURE")
ENUMERATION(node_base, NODE_BASES);

// A node is UNKNOWN until its agent first registers.
node_base_t show_node_base(const node_row_t *row);

// Whether any job still holds some of it.
bool show_node_is_busy(const node_row_t *row);

// NodeHostName. A node that only pretends goes by its own name.
const char *show_node_host(const node_t *node);

// As scontrol: IDLE, MIXED+DRAIN, DOWN+NOT_RESPONDING.
char *show_node_state(const node_row_t *row);

// As sinfo: allocated, draining, down*; or, if `compact`, alloc, drng, down*.
char *show_node_state_word(const node_row_t *row, bool compact);
