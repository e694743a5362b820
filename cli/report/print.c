#include "cli/report/print.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "cli/json/document.h"
#include "cli/show/time.h"
#include "common/protocol/job_facts.h"

#define FULL_WIDTH_SIGNS "\xef\xbc" // how = + - and @ begin in their East Asian forms

typedef enum { AS_COUNT, AS_HOURS, AS_SECONDS, AS_PERCENT } form_t;

// NAN where there is nothing to say.
typedef struct {
    const char *key;
    const char *heading;
    form_t form;
    double value;
} figure_t;

typedef struct {
    figure_t at[7];
} figures_t;

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static figures_t figures_of(const total_t *total) {
    return (figures_t){{
        {"jobs", "Jobs", AS_COUNT, (double)total->jobs},
        {"cpu_hours", "CPUHours", AS_HOURS, total->cpu_hours},
        {"gpu_hours", "GPUHours", AS_HOURS, total->gpu_hours},
        {"mean_wait_s", "MeanWait", AS_SECONDS, ratio((double)total->wait_ms / MS_PER_S, (double)total->starts)},
        {"max_wait_s", "MaxWait", AS_SECONDS, total->starts ? (double)total->longest_wait_ms / MS_PER_S : NAN},
        {"cpu_efficiency_percent", "CPUEff", AS_PERCENT, 100 * ratio(total->used_cpu_hours, total->ended_cpu_hours)},
        {"memory_efficiency_percent", "MemEff", AS_PERCENT,
         100 * ratio(total->peak_gigabyte_hours, total->ended_gigabyte_hours)},
    }};
}

#define EACH_FIGURE(figure, figures) \
    for (const figure_t *figure = (figures).at; figure < (figures).at + COUNT_OF((figures).at); figure++)

static char *format_for_programs(const figure_t *figure, const char *absent) {
    static const int decimals[] = {[AS_COUNT] = 0, [AS_HOURS] = 6, [AS_SECONDS] = 3, [AS_PERCENT] = 2};
    return isnan(figure->value) ? text_copy(absent) : text_format("%.*f", decimals[figure->form], figure->value);
}

static char *format_for_people(const figure_t *figure) {
    if (isnan(figure->value) || figure->form == AS_COUNT) {
        return format_for_programs(figure, "-");
    }
    if (figure->form == AS_SECONDS) {
        return duration_format_full((int64_t)figure->value);
    }
    return figure->form == AS_HOURS ? text_format("%.2f", figure->value) : text_format("%.1f%%", figure->value);
}

// A line of the table, as a list of texts. The heading's if `total` is NULL.
static char **table_line(const totals_t *totals, const total_t *total) {
    char **cells = NULL;
    for (ptrdiff_t index = 0; index < arrlen(totals->groupings); index++) {
        const char *overall = index ? "" : "(total)";
        const char *name = !total ? totals->groupings[index]->heading : total->names ? total->names[index] : overall;
        arrput(cells, text_printable(total && total->names ? text_or(name, "(none)") : name));
    }
    figures_t figures = figures_of(total ? total : &totals->overall);
    EACH_FIGURE(figure, figures) {
        arrput(cells, total ? format_for_people(figure) : text_copy(figure->heading));
    }
    return cells;
}

static void print_aligned(char **const *lines, ptrdiff_t name_count, FILE *stream) {
    AUTO_ARRAY int *widths = NULL;
    EACH(line, lines) {
        for (ptrdiff_t index = 0; index < arrlen(*line); index++) {
            if (index == arrlen(widths)) {
                arrput(widths, 0);
            }
            widths[index] = MAX(widths[index], (int)strlen((*line)[index]));
        }
    }
    EACH(line, lines) {
        for (ptrdiff_t index = 0; index < arrlen(widths); index++) {
            fprintf(stream, "%s%*s", index ? "  " : "", index < name_count ? -widths[index] : widths[index],
                    (*line)[index]);
        }
        putc('\n', stream);
    }
}

void report_print_table(const usage_report_t *report, FILE *stream) {
    const totals_t *totals = report->totals;
    AUTO_ARRAY char ***lines = NULL;
    AUTO_ARRAY const total_t **groups = totals_in_order(totals);
    if (!report->no_heading) {
        AUTO_FREE char *start = show_time(report->since_ms, "");
        AUTO_FREE char *end = show_time(report->until_ms, "");
        fprintf(stream, "From %s to %s\n", start, end);
        arrput(lines, table_line(totals, NULL));
    }
    EACH(group, groups) {
        arrput(lines, table_line(totals, *group));
    }
    if (!report->no_heading) {
        arrput(lines, table_line(totals, &totals->overall));
    }
    print_aligned(lines, arrlen(totals->groupings), stream);
    EACH(line, lines) {
        texts_free(line);
    }
}

static void print_csv_name(const char *name, FILE *stream) {
    AUTO_FREE char *text = text_printable(name);
    unsigned char first = (unsigned char)*text_or(text, "");
    bool is_word = !first || isalpha(first) || (!isascii(first) && !text_starts_with(text, FULL_WIDTH_SIGNS));
    fputs(is_word ? "\"" : "\"'", stream);
    for (const char *next = text_or(text, ""); *next; next++) {
        fprintf(stream, "%s%c", *next == '"' ? "\"" : "", *next);
    }
    fputs("\",", stream);
}

static void print_csv_figures(const total_t *total, bool as_heading, FILE *stream) {
    figures_t figures = figures_of(total);
    EACH_FIGURE(figure, figures) {
        AUTO_FREE char *text = format_for_programs(figure, "");
        fprintf(stream, "%s%s", figure == figures.at ? "" : ",", as_heading ? figure->key : text);
    }
    fputs("\r\n", stream);
}

void report_print_csv(const usage_report_t *report, FILE *stream) {
    if (!report->no_heading) {
        EACH(grouping, report->totals->groupings) {
            fprintf(stream, "%s,", (*grouping)->name);
        }
        print_csv_figures(&report->totals->overall, true, stream);
    }
    AUTO_ARRAY const total_t **groups = totals_in_order(report->totals);
    EACH(group, groups) {
        EACH(name, (*group)->names) {
            print_csv_name(*name, stream);
        }
        print_csv_figures(*group, false, stream);
    }
}

static void write_total(document_t *document, const char *key, const totals_t *totals, const total_t *total) {
    document_open_object(document, key);
    for (ptrdiff_t index = 0; index < arrlen(total->names); index++) {
        document_text(document, totals->groupings[index]->name, total->names[index]);
    }
    figures_t figures = figures_of(total);
    EACH_FIGURE(figure, figures) {
        AUTO_FREE char *text = format_for_programs(figure, "null");
        document_literal(document, figure->key, text);
    }
    document_close(document);
}

void report_print_json(const usage_report_t *report, FILE *stream) {
    document_t document = {.stream = stream};
    document_open_object(&document, NULL);
    document_time(&document, "start", report->since_ms);
    document_time(&document, "end", report->until_ms);
    write_total(&document, "total", report->totals, &report->totals->overall);
    document_open_list(&document, "rows");
    AUTO_ARRAY const total_t **groups = totals_in_order(report->totals);
    EACH(group, groups) {
        write_total(&document, NULL, report->totals, *group);
    }
    document_end(&document);
}
