#pragma once

#include "cli/history/filter.h"
#include "cli/history/ids.h"

typedef struct {
    choice_t choice;
    named_id_t *ids;
    char *clusters;

    char *format; // of all -o, -b and -l so far
    outlook_t outlook;
    bool allocations_only;
    bool truncates;
    bool unfolds_arrays;

    bool lists_fields;
    bool prints_scripts;
    bool prints_environments;
    bool as_json;
    bool verbose;
} sacct_options_t;

extern const command_line_t sacct_command_line;

// Reads the environment and the arguments, and fills in what they leave open: the format, the users and the period.
// The error stays NULL if it has been printed.
bool sacct_options_read(sacct_options_t *options, int argc, char **argv, int64_t now_ms, char **error);
void sacct_options_clear(sacct_options_t *options);
