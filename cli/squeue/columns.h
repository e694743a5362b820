// squeue's columns. Their rows are queue_line_t.
#pragma once

#include "cli/table/column.h"

// The role of a column that reads queue_t's `cluster`.
enum { QUEUE_NEEDS_CLUSTER = 1 };

extern const column_set_t squeue_columns;
