#include "cli/table/column.h"

#include <string.h>

#include "common/notation/hostlist.h"

// printf would take a tenth of a long listing's time.
static char *format_decimal(int64_t number) {
    char digits[sizeof "-9223372036854775808"] = "";
    char *first = &digits[sizeof digits - 1];
    for (int64_t rest = number; rest || !*first; rest /= 10) {
        *--first = (char)('0' + llabs(rest % 10));
    }
    if (number < 0) {
        *--first = '-';
    }
    return text_copy(first);
}

cell_t cell_of_text(const char *text) {
    return (cell_t){.text = text};
}

cell_t cell_taking_text(char *text) { // NOLINT(readability-non-const-parameter): the cell frees it
    return (cell_t){.text = text, .owns_text = true};
}

cell_t cell_of_number(int64_t number) {
    return cell_formatted(number, format_decimal);
}

cell_t cell_formatted(int64_t number, char *(*format)(int64_t number)) {
    return (cell_t){.number = number, .format = format};
}

cell_t cell_of_first_host(const char *list) {
    AUTO_TEXTS char **names = NULL;
    AUTO_FREE char *error = NULL;
    if (!hostlist_expand(text_or(list, ""), &names, &error) || !arrlen(names)) {
        return (cell_t){.number = 1}; // after every host
    }
    return (cell_t){.text = TAKE(names[0]), .owns_text = true, .is_host = true};
}

const char *cell_text(cell_t *cell) {
    if (cell->format && !cell->text) {
        cell->text = cell->format(cell->number);
        cell->owns_text = true;
    }
    return text_or(cell->text, "");
}

int cell_compare(const cell_t *a, const cell_t *b) {
    if (a->number != b->number || a->text == b->text) {
        return COMPARE(a->number, b->number);
    }
    return (a->is_host ? hostlist_compare_names : strcmp)(text_or(a->text, ""), text_or(b->text, ""));
}

void cell_clear(cell_t *cell) {
    if (cell->owns_text) {
        free((char *)cell->text);
    }
    *cell = (cell_t){0};
}

cell_t column_read_constant(const void *row, const column_t *column) {
    return cell_of_text(column->otherwise);
}

const column_t *column_find_letter(const column_set_t *set, char letter) {
    for (const column_t *column = set->columns; letter && column < set->columns + set->count; column++) {
        if (column->letter == letter) {
            return column;
        }
    }
    return NULL;
}

static bool is_named(const column_t *column, const char *name, size_t name_length) {
    for (const char *word = text_or(column->names, ""); *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (length == name_length && strncasecmp(word, name, length) == 0) {
            return true;
        }
        word += length;
    }
    return false;
}

const column_t *column_find_name(const column_set_t *set, const char *name, size_t name_length) {
    for (const column_t *column = set->columns; column < set->columns + set->count; column++) {
        if (is_named(column, name, name_length)) {
            return column;
        }
    }
    return NULL;
}

void column_add_needs(char ***paths, const char *needs) {
    AUTO_TEXTS char **needed = text_split(needs, " ");
    EACH(path, needed) {
        if (!texts_contain(*paths, *path)) {
            arrput(*paths, TAKE(*path));
        }
    }
}
