// One run of sinfo: what its options settle, and the table that follows from the cluster's partitions and nodes.
#pragma once

#include "cli/sinfo/options.h"
#include "cli/sinfo/states.h"

typedef struct {
    sinfo_options_t options;
    state_filter_t states;
    node_query_t query;
    table_t table;
} node_report_t;

// After a failure without an error, getopt has named the cause.
bool node_report_prepare(node_report_t *report, int argc, char **argv, char **error);
void node_report_clear(node_report_t *report);

// `nodes` is the reply to the report's query. In the built-in views, columns of names are fitted to the names.
void node_report_print(node_report_t *report, const partition_listing_t *partitions, const node_listing_t *nodes,
                       FILE *stream);
