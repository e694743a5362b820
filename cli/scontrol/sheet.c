#include "cli/scontrol/sheet.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/show/time.h"
#include "common/notation/duration.h"

void sheet_finish(sheet_t *sheet) {
    fputs(sheet->one_line ? "\n" : "\n\n", stdout);
    texts_free(&sheet->kept);
}

__attribute__((format(printf, 1, 0))) static void print_safely(const char *format, va_list arguments) {
    AUTO_FREE char *text = text_format_list(format, arguments);
    AUTO_FREE char *printable = text_printable(text);
    fputs(printable, stdout);
}

void sheet_line(sheet_t *sheet, const char *format, ...) {
    if (sheet->begun) {
        fputs(sheet->one_line ? " " : "\n   ", stdout);
    }
    sheet->begun = true;
    va_list arguments;
    va_start(arguments, format);
    print_safely(format, arguments);
    va_end(arguments);
}

void sheet_add(sheet_t *sheet, const char *format, ...) {
    putchar(' ');
    va_list arguments;
    va_start(arguments, format);
    print_safely(format, arguments);
    va_end(arguments);
}

const char *sheet_keep(sheet_t *sheet, char *text) {
    arrput(sheet->kept, text);
    return text;
}

const char *sheet_time(sheet_t *sheet, int64_t time_ms, const char *absent) {
    return sheet_keep(sheet, show_time(time_ms, absent));
}

const char *sheet_minutes(sheet_t *sheet, int64_t minutes, const char *absent) {
    return minutes ? sheet_keep(sheet, duration_format_full(duration_minutes_to_seconds(minutes))) : absent;
}

const char *sheet_number(sheet_t *sheet, int64_t number, const char *absent) {
    return number ? sheet_keep(sheet, text_format("%" PRId64, number)) : absent;
}

const char *sheet_list(sheet_t *sheet, char *const *texts, const char *absent) {
    return text_or(sheet_keep(sheet, texts_join(texts, ",")), absent);
}
