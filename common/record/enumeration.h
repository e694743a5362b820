// Enumerations that know their names:
//
//     #define COLOURS(E) E(COLOUR_RED, "red") E(COLOUR_BLUE, "blue")
//     ENUMERATION(colour, COLOURS);
//
// This gives `colour_t`, `colour_name(value)` and `colour_parse(text, &value)`, which ignores letter case.
// If the first name is "other", an unknown name in a message reads as that; otherwise it is an error.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/base/containers.h"

typedef struct {
    const char *const *names;
    size_t count;
} enumeration_t;

// The value that has this name, or -1.
int enumeration_find(const enumeration_t *enumeration, const char *name, size_t name_length);

// Marks a function that a header defines around a table, so that the table needs no line in any .c file. The linker
// keeps one copy and, with --gc-sections, drops the others.
#define SHARED_TABLE __attribute__((weak))

// NOLINTBEGIN: these macros take types
#define ENUMERATION_VALUE(value, ...) value,
#define ENUMERATION_NAME(value, name, ...) name,

#define ENUMERATION(name, VALUES)                                                                \
    typedef enum name { VALUES(ENUMERATION_VALUE) } name##_t;                                    \
    SHARED_TABLE const enumeration_t *name##_enumeration(void);                                  \
    SHARED_TABLE const enumeration_t *name##_enumeration(void) {                                 \
        static const char *const names[] = {VALUES(ENUMERATION_NAME)};                           \
        static const enumeration_t enumeration = {names, COUNT_OF(names)};                       \
        return &enumeration;                                                                     \
    }                                                                                            \
    __attribute__((unused)) static inline const char *name##_name(name##_t value) {              \
        return name##_enumeration()->names[value];                                               \
    }                                                                                            \
    __attribute__((unused)) static inline bool name##_parse(const char *text, name##_t *value) { \
        int found = enumeration_find(name##_enumeration(), text, __builtin_strlen(text));        \
        if (found >= 0) {                                                                        \
            *value = (name##_t)found;                                                            \
        }                                                                                        \
        return found >= 0;                                                                       \
    }                                                                                            \
    _Static_assert(sizeof(name##_t) == sizeof(int), "records read an enumeration as an int")
// NOLINTEND
