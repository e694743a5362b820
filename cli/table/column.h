// Columns as table rows. Formats, sort orders and the fields to fetch all follow from them.
#pragma once

#include "common/base/text.h"

// What one column holds for one row. Cells sort by number, then by text.
typedef struct {
    int64_t number;
    char *(*format)(int64_t number); // makes the text, once it is wanted
    const char *text;
    bool owns_text;
    bool is_host; // the text sorts as host names do: n2 before n10
} cell_t;

#define AUTO_CELL AUTO(cell_clear) cell_t

// `text` must outlive the cell.
cell_t cell_of_text(const char *text);
cell_t cell_taking_text(char *text);
cell_t cell_of_number(int64_t number);
cell_t cell_formatted(int64_t number, char *(*format)(int64_t number));
// The first name in a host list, to sort by.
cell_t cell_of_first_host(const char *list);

// Never NULL, and valid until the cell is cleared.
const char *cell_text(cell_t *cell);
int cell_compare(const cell_t *a, const cell_t *b);
void cell_clear(cell_t *cell);

typedef struct column column_t;
typedef cell_t column_reader_t(const void *row, const column_t *column);

struct column {
    char letter;         // in --format and --sort, or 0
    const char *names;   // in --Format: blanks part its spellings
    const char *heading; // NULL if it serves only to sort by
    column_reader_t *read;
    const char *needs;         // the fields of the controller's rows that it reads: paths, with blanks between
    size_t offset;             // of the member, for readers that serve several columns
    const char *otherwise;     // what such a reader shows when there is no value
    column_reader_t *sort_key; // if it does not sort by what `read` gives
    bool overflows;            // when justified right, it grows past its width and is not cut
    int width;                 // its usual one in a ruled table; negative if it is justified left
    int role;                  // for the command's own use
};

// Always `otherwise`: for a feature that is not in use.
column_reader_t column_read_constant;

typedef struct {
    const column_t *columns;
    size_t count;
    const char *unknown_letter;     // the complaint, up to the letter
    const char *unknown_name;       // likewise
    const char *all_capital_suffix; // follows the columns of capital letters in %all
} column_set_t;

// NULL if there is none. Names are found in any letter case.
const column_t *column_find_letter(const column_set_t *set, char letter);
const column_t *column_find_name(const column_set_t *set, const char *name, size_t name_length);

// Adds those of the paths in `needs` that the list of texts lacks.
void column_add_needs(char ***paths, const char *needs);
