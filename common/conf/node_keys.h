// What the rows of node_keys and down_node_keys store into.
#pragma once

#include "common/protocol/node.h"

// Counts that no line has given are 0.
#define NODE_LINE_FIELDS(F)                    \
    F(RECORD(node_spec), spec, "With no name") \
    F(INT, sockets_per_board, "SocketsPerBoard, as given")
RECORD_TYPE(node_line, NODE_LINE_FIELDS);
