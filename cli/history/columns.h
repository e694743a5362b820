// The fields of sacct and sstat. They read an entry_t.
#pragma once

#include "cli/table/layout.h"

// Those of Slurm 22.05, which --helpformat lists and "all" stands for.
extern const column_set_t history_columns;

// As ruled_add_columns, but a field of a later Slurm may be named too.
bool history_add_columns(layout_t *layout, const char *format, char **error);

// The fields of a row that the layout reads, for a history_query_t.
char **history_layout_needs(const layout_t *layout);
