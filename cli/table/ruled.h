// The tables of the accounting commands: a heading ruled off with dashes, and a + where a text is cut short.
#pragma once

#include "cli/table/layout.h"
#include "common/command/options.h"

typedef struct {
    bool no_heading;
    bool parsable;      // no padding, and the delimiter between fields
    bool closes_fields; // after the last one too
    char *delimiter;    // NULL for |
} ruled_style_t;

// -n, -p and -P: the `shared` rows of a command whose options begin with a ruled_style_t.
extern const command_line_t ruled_command_line;

// Adds the columns of a list such as "jobid%20,stat,user%-8": NAME[%[-]WIDTH], where a name may be cut short and the
// first column that it begins is taken, or "all". An unknown name fails with set->unknown_name before it in quotes.
bool ruled_add_columns(layout_t *layout, const column_set_t *set, const char *format, char **error);

// Nothing, if the style has no heading.
void ruled_print_heading(const layout_t *layout, const ruled_style_t *style, FILE *stream);
// Control characters are escaped. A column that `overflows` is never cut.
void ruled_print_row(const layout_t *layout, const ruled_style_t *style, const void *row, FILE *stream);

// For --helpformat: the headings, four to a line.
void ruled_list_columns(const column_set_t *set, FILE *stream);
