#include "tests/manual/markdown.h"

#include <stdio.h>
#include <string.h>

static void print_cell(const char *text) {
    fputs("| ", stdout);
    bool in_code = false;
    for (text = text_or(text, ""); *text; text++) {
        in_code ^= *text == '`';
        if (*text == '|' || (!in_code && strchr("*<", *text))) {
            putchar('\\');
        }
        putchar(*text);
    }
    putchar(' ');
}

void print_row(const char *first, const char *second, const char *third, const char *fourth) {
    const char *cells[] = {first, second, third, fourth};
    for (size_t cell = 0; cell < COUNT_OF(cells) && cells[cell]; cell++) {
        print_cell(cells[cell]);
    }
    puts("|");
}

void add_code(char **list, const char *text) {
    text_append(list, "%s`%s`", *list ? ", " : "", text);
}
