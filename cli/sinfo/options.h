// sinfo's options and variables.
#pragma once

#include "cli/table/table.h"

// A list is kept as typed, and is NULL if it was not given.
typedef struct {
    table_options_t table;
    char *partitions;
    char *nodes;
    char *states;
    bool only_dead;
    bool future_too;
    bool only_responding;
    bool exact;
    bool summary_view;
    bool node_view;
    bool reason_view;
    bool reservation_view;
} sinfo_options_t;

extern const command_line_t sinfo_command_line;

// Reads the variables, then the command line. After a failure without an error, getopt has named the cause.
bool sinfo_options_read(sinfo_options_t *options, int argc, char **argv, char **error);
void sinfo_options_clear(sinfo_options_t *options);
