// The shape of a table's lines: which columns, how wide, and what stands between them.
#pragma once

#include <stdio.h>

#include "cli/table/column.h"

typedef struct {
    const column_t *column; // NULL for a slot that has only its suffix
    size_t width;           // in bytes; 0 for whatever the text needs
    bool right;
    char *suffix;
} slot_t;

// As in Slurm, an unknown column does not stop a table: tools ask for fields of newer releases and read the rest.
typedef struct {
    slot_t *slots;
    char **complaints; // a line for each unknown column
} layout_t;

#define AUTO_LAYOUT AUTO(layout_clear) layout_t

// From --format: text, %all, and %[.][WIDTH]LETTER.
layout_t layout_of_letters(const column_set_t *set, const char *format);
// From --Format: NAME[:[.][WIDTH][SUFFIX]], with commas between.
layout_t layout_of_names(const column_set_t *set, const char *format);
void layout_clear(layout_t *layout);

// Whether one of its columns has this role.
bool layout_has_role(const layout_t *layout, int role);

// How much of `text` fits in `width` bytes without a character being cut in two.
size_t layout_fitting_length(const char *text, size_t width);
// Pads the text to the slot's width, or cuts it.
void slot_print(const slot_t *slot, const char *text, bool may_overflow, FILE *stream);

void layout_print_heading(const layout_t *layout, FILE *stream);
// Control characters in cells are escaped, and no character is cut in two.
void layout_print_row(const layout_t *layout, const void *row, FILE *stream);
