#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

#include "common/base/utf8.h"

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

bool text_equal(const char *a, const char *b) {
    return strcmp(text_or(a, ""), text_or(b, "")) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return text_is_empty(prefix) || strncmp(text_or(text, ""), prefix, strlen(prefix)) == 0;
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

bool text_is_plain(const char *text) {
    while (*text >= ' ' && *text <= '~') {
        text++;
    }
    return !*text;
}

char *text_printable(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text_or(text, "");
    char *printable = memory_allocate(strlen((const char *)bytes) * strlen("\\xNN") + 1);
    for (char *end = printable; *bytes;) {
        ucs4_t character = *bytes;
        int length = isascii(*bytes) ? 1 : u8_strmbtouc(&character, bytes);
        if (length < 1) { // what is not UTF-8 is judged as Latin-1
            character = *bytes;
            length = 1;
        }
        if (utf8_is_control(character)) {
            end += sprintf(end, character <= UINT8_MAX ? "\\x%02x" : "\\u%04x", character);
        } else {
            end = mempcpy(end, bytes, length);
        }
        bytes += length;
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

char *text_lower(const char *text) {
    char *lower = text_copy(text_or(text, ""));
    for (char *letter = lower; *letter; letter++) {
        *letter = *letter >= 'A' && *letter <= 'Z' ? (char)(*letter - 'A' + 'a') : *letter;
    }
    return lower;
}

void texts_remove(char ***texts, const char *text) {
    for (ptrdiff_t index = arrlen(*texts) - 1; index >= 0; index--) {
        if (text_equal((*texts)[index], text)) {
            free((*texts)[index]);
            arrdel(*texts, index);
        }
    }
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void texts_sort(char **texts) {
    array_sort(texts, compare_texts);
}
