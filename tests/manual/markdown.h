// Tables in Markdown, on standard output.
#pragma once

#include "common/base/text.h"

// The row ends at the first cell that is NULL.
void print_row(const char *first, const char *second, const char *third, const char *fourth);

// Appends `text`, as code, to a list with commas.
void add_code(char **list, const char *text);
