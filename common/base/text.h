// Text on the heap. NULL counts as empty wherever text is read. Every returned `char *` is the caller's to free.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/containers.h"

#define PRINTF_LIKE(format_position) __attribute__((format(printf, format_position, (format_position) + 1)))

// NULL for NULL.
char *text_copy(const char *text);
char *text_copy_part(const char *text, size_t length);
// Of ASCII letters only.
char *text_lower(const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2);

// Frees what `slot` holds and stores a copy of `text` there.
void text_set(char **slot, const char *text);

static inline bool text_is_empty(const char *text) {
    return !text || !*text;
}

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);

// `text`, or `otherwise` if that is empty.
static inline const char *text_or(const char *text, const char *otherwise) {
    return text_is_empty(text) ? otherwise : text;
}

// True if all of `text` is a decimal number from `least` to `most`.
bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value);

// A copy with each control character as \xNN, so that users' text cannot forge a line or steer a terminal.
char *text_printable(const char *text);
// Whether it is all printable ASCII, which needs no such copy.
bool text_is_plain(const char *text);

// Lists of texts are growing arrays that own their elements.
#define AUTO_TEXTS AUTO(texts_free)

// The pieces between any of the `separators`. Empty pieces are dropped.
char **text_split(const char *text, const char *separators);
char *texts_join(char *const *texts, const char *separator);
char **texts_copy(char *const *texts);
bool texts_contain(char *const *texts, const char *text);
void texts_remove(char ***texts, const char *text);
void texts_sort(char **texts);
void texts_free(char ***texts);

// Functions that can meet bad input return false and leave a message in `*error`, which starts as NULL and which the
// caller frees: `return fail(error, "no node is named %s", name);`. The old `*error` may be among the arguments.
#define fail(error, ...) (text_replace_formatted(error, __VA_ARGS__), false)
void text_replace_formatted(char **slot, const char *format, ...) PRINTF_LIKE(2);
