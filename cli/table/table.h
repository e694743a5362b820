// The way from a command's options to printed lines.
#pragma once

#include "cli/table/galley.h"
#include "cli/table/options.h"
#include "common/bus/client.h"

typedef struct {
    const column_set_t *set;
    layout_t layout;
    sort_key_t *keys;
    bool no_heading;
} table_t;

// Builds the table that the options ask for; `letters` and `sort` serve where they are silent.
bool table_build(table_t *table, const column_set_t *set, const table_options_t *options, const char *letters,
                 const char *sort, char **error);
void table_clear(table_t *table);

// Adds the fields that its columns and sort keys read to a list of texts.
void table_add_needs(const table_t *table, char ***paths);

// Prints a growing array of pointers to rows under the heading, sorted.
void table_print(const table_t *table, const void **rows, FILE *stream);
// The same in steps, for rows that come in pages.
galley_t *table_new_galley(const table_t *table);
void table_print_galley(const table_t *table, galley_t *galley, FILE *stream);

// Fetches and prints one table, or complains and returns false.
typedef bool table_report_t(client_t *client, void *context);

// Names the unknown columns. Then reports once, or at every --iterate for ever, with the date and the cluster's name
// where the options ask for them. Returns the exit status.
int table_run(const char *program, const table_options_t *options, const table_t *table, table_report_t *report,
              void *context);
