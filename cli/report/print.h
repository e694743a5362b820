// The three forms of a report.
#pragma once

#include <stdio.h>

#include "cli/report/totals.h"

typedef struct {
    const totals_t *totals;
    int64_t since_ms;
    int64_t until_ms;
    bool no_heading;
} usage_report_t;

typedef void report_printer_t(const usage_report_t *report, FILE *stream);
report_printer_t report_print_table, report_print_json;

// RFC 4180. A name that a spreadsheet could take for a formula or a number gets an apostrophe before it.
report_printer_t report_print_csv;
