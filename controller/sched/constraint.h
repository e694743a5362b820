// --constraint: features joined by & (or a comma) and |, which apply from left to right, and grouped by parentheses.
// [a|b] wants the same alternative on all of the job's nodes. a*2, or [a*2&(b&c)*1], wants so many of its nodes to be
// so.
#pragma once

#include "common/base/text.h"

typedef struct {
    char symbol; // & or |; 0 for a feature
    char *feature;
} token_t;

// A part of a constraint that is about the job's nodes as a whole.
typedef struct {
    ptrdiff_t first; // of its tokens
    ptrdiff_t end;
    int64_t count; // 0 for an alternative
} term_t;

// Zeroed, it is met by any node.
typedef struct {
    token_t *tokens; // each operator follows its operands
    term_t *alternatives;
    term_t *counted;
} constraint_t;

#define AUTO_CONSTRAINT AUTO(constraint_clear) constraint_t

// After a failure, `constraint` is empty.
bool constraint_parse(const char *text, constraint_t *constraint, char **error);
// For text that has passed that.
constraint_t constraint_of(const char *text);
void constraint_clear(constraint_t *constraint);

// Whether a node with these features can be one of the job's. Counts do not bear on that.
bool constraint_is_met(const constraint_t *constraint, char *const *features);
bool term_is_met(const constraint_t *constraint, const term_t *term, char *const *features);

// The sum of the counts.
int64_t constraint_node_count(const constraint_t *constraint);
