#include "controller/sched/constraint.h"

#include <string.h>

static const char OPERATORS[] = "&,|";

bool constraint_names(const char *constraint, char ***names, char **error) {
    const char *unsupported = strpbrk(text_or(constraint, ""), "()[]*!");
    if (unsupported) {
        return fail(error, "'%c' in a constraint is not supported by Jitney: join features with & and |", *unsupported);
    }
    ptrdiff_t operator_count = 0;
    for (const char *next = constraint; next && (next = strpbrk(next, OPERATORS)); next++) {
        operator_count++;
    }
    *names = text_split(constraint, OPERATORS);
    return text_is_empty(constraint) || arrlen(*names) == operator_count + 1 ||
           fail(error, "a feature is missing from the constraint %s", constraint);
}

bool constraint_is_met(const char *constraint, char *const *features) {
    bool met = true;
    bool either = false;
    for (const char *next = text_or(constraint, ""); *next;) {
        size_t length = strcspn(next, OPERATORS);
        AUTO_FREE char *name = text_copy_part(next, length);
        met = either ? met || texts_contain(features, name) : met && texts_contain(features, name);
        next += length;
        either = *next == '|';
        next += *next != '\0';
    }
    return met;
}
