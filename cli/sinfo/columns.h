// sinfo's columns. Their rows are node_group_t, and their needs are paths in node_row_t.
#pragma once

#include "cli/table/column.h"

extern const column_set_t sinfo_columns;
