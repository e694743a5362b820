// A table's lines, gathered in any order and printed in that of its sort keys.
#pragma once

#include "cli/table/layout.h"
#include "cli/table/sort.h"

typedef struct galley galley_t;

// It borrows both; `keys` is a growing array.
galley_t *galley_new(const layout_t *layout, const sort_key_t *keys);
void galley_destroy(galley_t **galley);

// Orders the lines that are equal in every key, the first number counting most. Those that are equal in this too stay
// as they came.
typedef struct {
    int64_t of[3];
} tiebreak_t;

// `row` must last until the galley is printed.
void galley_add(galley_t *galley, const void *row, tiebreak_t tiebreak);
// Keeps the line's text in place of the row, which is many times larger.
void galley_add_text_of(galley_t *galley, const void *row, tiebreak_t tiebreak);

void galley_print(galley_t *galley, FILE *stream);
