#pragma once

#include "common/record/record.h"

// A text that is the same for equal records and for no others, by which to keep them in a table.
char *record_key(const record_type_t *type, const void *record);
