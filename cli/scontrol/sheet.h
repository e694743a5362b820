// Prints one record as `scontrol show` lays it out: indented lines of KEY=VALUE, or all of them on one line.
#pragma once

#include "common/base/text.h"

#define ABSENT "(null)"

typedef struct {
    bool one_line;
    bool begun;
    char **kept;
} sheet_t;

// Ends the record at the end of the scope.
#define AUTO_SHEET AUTO(sheet_finish) sheet_t
void sheet_finish(sheet_t *sheet);

// Starts a line, or adds to the one begun. Control characters are escaped.
void sheet_line(sheet_t *sheet, const char *format, ...) PRINTF_LIKE(2);
void sheet_add(sheet_t *sheet, const char *format, ...) PRINTF_LIKE(2);

// These return text for use as an argument above, which the sheet owns.
const char *sheet_keep(sheet_t *sheet, char *text);
const char *sheet_time(sheet_t *sheet, int64_t time_ms, const char *absent);
const char *sheet_minutes(sheet_t *sheet, int64_t minutes, const char *absent);
const char *sheet_number(sheet_t *sheet, int64_t number, const char *absent);
const char *sheet_list(sheet_t *sheet, char *const *texts, const char *absent);
