#include "nodeagent/mpi/pmi/dialect.h"

#include <string.h>

#include "common/limits.h"

enum { LENGTH_COLUMNS = 6 };

// A value runs to the end of the line, as it may hold blanks.
static char **split_line(const char *line) {
    char **words = NULL;
    while (*(line += strspn(line, " "))) {
        size_t key_length = strcspn(line, "= ");
        const char *value = line + key_length + (line[key_length] == '=');
        size_t value_length = text_starts_with(line, "value=") ? strlen(value) : strcspn(value, " ");
        arrput(words, text_copy_part(line, key_length));
        arrput(words, text_copy_part(value, value_length));
        line = value + value_length;
    }
    return words;
}

static char *take_word(const char **text, char end) {
    AUTO_ARRAY char *word = NULL;
    for (; **text && (**text != end || (end == ';' && (*text)[1] == ';')); ++*text) {
        arrput(word, **text);
        *text += **text == ';' && (*text)[1] == ';';
    }
    *text += **text != '\0';
    arrput(word, '\0');
    return text_copy(word);
}

static char **split_frame(const char *frame) {
    char **words = NULL;
    while (*frame) {
        arrput(words, take_word(&frame, '='));
        arrput(words, take_word(&frame, ';'));
    }
    return words;
}

// Sets where the first command's text starts and ends, and returns how many bytes it takes in all; 0 if that is
// unknown.
static size_t measure(dialect_t dialect, const char *pending, size_t *start, size_t *end, char **error) {
    size_t size = arrlenu(pending);
    if (dialect == PMI_1) {
        const char *newline = size ? memchr(pending, '\n', size) : NULL;
        *end = newline ? (size_t)(newline - pending) : size;
        return newline ? *end + 1 : 0;
    }
    if (size < LENGTH_COLUMNS) {
        return 0;
    }
    AUTO_FREE char *columns = text_copy_part(pending, LENGTH_COLUMNS);
    AUTO_TEXTS char **numbers = text_split(columns, " ");
    int64_t length = 0;
    if (arrlen(numbers) != 1 || !text_to_integer(numbers[0], 0, INT32_MAX, &length)) {
        return fail(error, "a PMI-2 command does not start with its length");
    }
    *start = LENGTH_COLUMNS;
    *end = LENGTH_COLUMNS + length;
    return *end;
}

bool pmi_command_take(dialect_t dialect, char **pending, char ***command, char **error) {
    size_t start = 0;
    size_t end = 0;
    size_t size = measure(dialect, *pending, &start, &end, error);
    if (end > MAX_PMI_COMMAND_BYTES) {
        return fail(error, "a PMI command is longer than %d bytes", MAX_PMI_COMMAND_BYTES);
    }
    if (!size || size > arrlenu(*pending)) {
        return false;
    }
    AUTO_FREE char *text = text_copy_part(*pending + start, end - start);
    *command = dialect == PMI_1 ? split_line(text) : split_frame(text);
    arrdeln(*pending, 0, size);
    return true;
}

const char *pmi_command_value(char *const *command, const char *key) {
    for (ptrdiff_t index = 0; index + 1 < arrlen(command); index += 2) {
        if (text_equal(command[index], key)) {
            return command[index + 1];
        }
    }
    return NULL;
}

static void append_doubling(char **text, const char *value) {
    for (const char *semicolon; (semicolon = strchr(value, ';')); value = semicolon + 1) {
        text_append(text, "%.*s;;", (int)(semicolon - value), value);
    }
    text_append(text, "%s;", value);
}

char *pmi_command_write(dialect_t dialect, const char *const *words) {
    AUTO_FREE char *text = text_copy("");
    for (; words[0]; words += 2) {
        if (words[1] && dialect == PMI_1) {
            text_append(&text, "%s%s=%s", *text ? " " : "", words[0], words[1]);
        } else if (words[1]) {
            text_append(&text, "%s=", words[0]);
            append_doubling(&text, words[1]);
        }
    }
    return dialect == PMI_1 ? text_format("%s\n", text) : text_format("%-*zu%s", LENGTH_COLUMNS, strlen(text), text);
}
