#include "controller/simulator/summary.h"

#include <jansson.h>
#include <string.h>

#include "common/base/utf8.h"

enum { LABEL_WIDTH = 22, LEAST_COLUMN_WIDTH = 10, JSON_DIGITS = 8 };

static int column_width(const figures_t *figures) {
    return MAX((int)strlen(figures->name), LEAST_COLUMN_WIDTH);
}

void summary_print_table(const figures_t *replays, FILE *out) {
    static const char *const labels[] = {"Jobs", "Mean wait, minutes", "Longest wait, hours", "Mean bounded slowdown",
                                         "Utilisation, %"};
    fprintf(out, "%*s", LABEL_WIDTH, "");
    EACH(figures, replays) {
        fprintf(out, "  %*s", column_width(figures), figures->name);
    }
    for (size_t row = 0; row < COUNT_OF(labels); row++) {
        fprintf(out, "\n%-*s", LABEL_WIDTH, labels[row]);
        EACH(figures, replays) {
            double values[COUNT_OF(labels)] = {(double)figures->jobs, figures->mean_wait_s / 60,
                                               (double)figures->max_wait_s / 3600, figures->mean_bounded_slowdown,
                                               figures->utilisation * 100};
            fprintf(out, "  %*.*f", column_width(figures), row ? 1 : 0, values[row]);
        }
    }
    fputc('\n', out);
}

void summary_print_json(const figures_t *replays, FILE *out) {
    EACH(figures, replays) {
        AUTO_FREE char *name = utf8_repair(figures->name);
        json_auto_t *object =
            json_pack("{ss sI sf sI sf sf sI sI}", "policy", name, "jobs", (json_int_t)figures->jobs, "mean_wait_s",
                      figures->mean_wait_s, "max_wait_s", (json_int_t)figures->max_wait_s, "mean_bounded_slowdown",
                      figures->mean_bounded_slowdown, "utilisation", figures->utilisation, "refused",
                      (json_int_t)figures->refused, "unfinished", (json_int_t)figures->unfinished);
        json_dumpf(object, out, JSON_REAL_PRECISION(JSON_DIGITS));
        fputc('\n', out);
    }
}
