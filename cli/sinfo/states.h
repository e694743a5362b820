// sinfo --states: which nodes a list of states picks.
#pragma once

#include "common/protocol/node.h"

typedef bool node_test_t(const node_row_t *row);

// Zeroed, it picks every node.
typedef struct {
    node_test_t **tests; // a growing array
    bool needs_all;
} state_filter_t;

// Names in any letter case, or their beginnings, joined by commas or by &.
bool state_filter_parse(state_filter_t *filter, const char *text, char **error);
bool state_filter_picks(const state_filter_t *filter, const node_row_t *row);
void state_filter_clear(state_filter_t *filter);
