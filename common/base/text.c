#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

char *text_copy(const char *text) {
    return text ? memory_check(strdup(text)) : NULL;
}

char *text_copy_part(const char *text, size_t length) {
    return memory_check(strndup(text_or(text, ""), length));
}

char *text_format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return memory_check(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *tail = text_format_list(format, arguments);
    va_end(arguments);
    size_t length = *text ? strlen(*text) : 0;
    size_t tail_size = strlen(tail) + 1;
    *text = memory_resize(*text, length + tail_size);
    memcpy(*text + length, tail, tail_size);
}

void text_replace_formatted(char **slot, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    free(*slot);
    *slot = text;
}

void text_set(char **slot, const char *text) {
    char *copy = text_copy(text);
    free(*slot);
    *slot = copy;
}

bool text_is_empty(const char *text) {
    return !text || !*text;
}

bool text_equal(const char *a, const char *b) {
    return strcmp(text_or(a, ""), text_or(b, "")) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return text_is_empty(prefix) || strncmp(text_or(text, ""), prefix, strlen(prefix)) == 0;
}

const char *text_or(const char *text, const char *otherwise) {
    return text_is_empty(text) ? otherwise : text;
}

bool text_to_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
    if (text_is_empty(text) || isspace((unsigned char)*text)) {
        return false;
    }
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || *end || number < least || number > most) {
        return false;
    }
    *value = number;
    return true;
}

// In UTF-8, U+0080 to U+009F, which terminals obey as they do ESC.
static bool starts_with_upper_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] <= 0x9f;
}

char *text_printable(const char *text) {
    text = text_or(text, "");
    char *printable = memory_allocate(strlen(text) * strlen("\\xNN") + 1);
    for (char *end = printable; *text; text++) {
        if (starts_with_upper_control(text)) {
            end += sprintf(end, "\\x%02x", (unsigned char)*++text);
        } else if (iscntrl((unsigned char)*text)) {
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        } else {
            *end++ = *text;
        }
    }
    return printable;
}

char **text_split(const char *text, const char *separators) {
    char **pieces = NULL;
    for (text = text_or(text, ""); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        if (length) {
            arrput(pieces, text_copy_part(text, length));
        }
        text += length;
    }
    return pieces;
}

char *texts_join(char *const *texts, const char *separator) {
    size_t size = 1;
    EACH(text, texts) {
        size += strlen(*text) + strlen(separator);
    }
    char *joined = memory_allocate(size);
    char *end = joined;
    EACH(text, texts) {
        end = stpcpy(stpcpy(end, text == texts ? "" : separator), *text);
    }
    return joined;
}

char **texts_copy(char *const *texts) {
    char **copy = NULL;
    EACH(text, texts) {
        arrput(copy, text_copy(*text));
    }
    return copy;
}

bool texts_contain(char *const *texts, const char *text) {
    EACH(candidate, texts) {
        if (text_equal(*candidate, text)) {
            return true;
        }
    }
    return false;
}

void texts_free(char ***texts) {
    EACH(text, *texts) {
        free(*text);
    }
    arrfree(*texts);
}
