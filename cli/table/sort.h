// The order of a table's rows.
#pragma once

#include "cli/table/column.h"

typedef struct {
    const column_t *column;
    bool descending;
} sort_key_t;

// From --sort: letters or names of columns, each perhaps after + or -, with commas between. Appends to a growing array.
bool sort_parse(const column_set_t *set, const char *text, sort_key_t **keys, char **error);
