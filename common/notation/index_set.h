// Sets of array indices: 1-5,9,20-100:4. Time and memory follow the length of the text, not the number of indices.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/containers.h"
#include "common/limits.h"

typedef struct {
    int64_t first;
    int64_t last; // a member
    int64_t step;
} index_run_t;

// Zeroed, it is empty.
typedef struct {
    index_run_t *runs; // a growing array, ascending; each ends before the next begins
} index_set_t;

#define AUTO_INDEX_SET AUTO(index_set_clear) index_set_t

// Takes pieces in any order, overlapping or not, with or without brackets round all of them. The error names the cause.
// If an index is past MAX_INDEX, `*too_large` (which may be NULL) is set too.
bool index_set_parse(const char *text, index_set_t *set, bool *too_large, char **error);

// For text that index_set_format wrote.
index_set_t index_set_of(const char *text);

// A run with a step reads 0-8:4 if it is alone or long. Otherwise members are listed, folding neighbours: 1-3,20,25,30.
char *index_set_format(const index_set_t *set);

void index_set_clear(index_set_t *set);
int64_t index_set_count(const index_set_t *set);
bool index_set_contains(const index_set_t *set, int64_t index);

// Moves the members that are in `wanted` out of `set`, and returns them.
index_set_t index_set_take(index_set_t *set, const index_set_t *wanted);
