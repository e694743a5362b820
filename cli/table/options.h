// The options that the commands which print tables have in common.
#pragma once

#include "common/command/options.h"

typedef struct {
    char *letters; // --format
    char *names;   // --Format
} table_format_t;

void table_format_clear(table_format_t *format);

typedef struct {
    table_format_t format;
    char *sort;
    char *clusters;
    int64_t iterate_s;
    bool no_heading;
    bool long_view;
    bool hidden_too;
    bool list_columns;
    bool json;
} table_options_t;

// To be the `shared` rows of a command whose options begin with a table_options_t.
extern const command_line_t table_command_line;

// Fails if they contradict each other.
bool table_options_check(const table_options_t *options, char **error);
// Takes the format that variables gave, unless the command line has given one.
void table_options_fall_back(table_options_t *options, table_format_t *usual);
void table_options_clear(table_options_t *options);
