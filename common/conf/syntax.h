// From a file's text to lines, and from a line to its KEY=VALUE pairs.
#pragma once

#include "common/conf/findings.h"

// A line with those that continue it, less comments and escapes.
typedef struct {
    char *text;
    place_t place;
    size_t *breaks; // a growing array: where in `text` each further line of the file starts
} line_t;

typedef struct {
    char *key;
    char *value;
    place_t place;
} pair_t;

// Takes the next line from `*text`, which may be blank. `*place` counts the lines taken so far.
line_t line_take(const char **text, place_t *place);
void line_clear(line_t *line);

// A growing array, which is NULL for a blank line and after a mistake.
pair_t *line_split(const line_t *line, findings_t *findings);
void pairs_free(pair_t **pairs);

// The last with this key, in any letter case, or NULL.
const pair_t *pairs_find(const pair_t *pairs, const char *key);
