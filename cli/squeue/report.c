#include "cli/squeue/report.h"

#include "cli/squeue/columns.h"
#include "cli/squeue/steps.h"

#define USUAL_SORT "P,t,-p"

typedef struct {
    const char *format;
    const char *sort;
} view_t;

static view_t choose_view(const squeue_options_t *options) {
    if (options->start_view) {
        return (view_t){"%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R", "S"};
    }
    if (options->state_view) {
        return (view_t){"%.18i %.2t", "i"};
    }
    if (options->table.long_view) {
        return (view_t){"%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R", USUAL_SORT};
    }
    return (view_t){"%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R", USUAL_SORT};
}

bool queue_report_prepare(queue_report_t *report, int argc, char **argv, char **error) {
    if (!squeue_options_read(&report->options, argc, argv, error) ||
        !queue_query_build(&report->query, &report->options, error)) {
        return false;
    }
    if (report->options.step_view) {
        return queue_steps_prepare(report, error);
    }
    view_t view = choose_view(&report->options);
    if (!table_build(&report->table, &squeue_columns, &report->options.table, view.format, view.sort, error)) {
        return false;
    }
    queue_lines_add_needs(&report->query.jobs.fields);
    table_add_needs(&report->table, &report->query.jobs.fields);
    return true;
}

void queue_report_clear(queue_report_t *report) {
    squeue_options_clear(&report->options);
    queue_query_clear(&report->query);
    table_clear(&report->table);
}

queue_t queue_report_begin(const queue_report_t *report) {
    return (queue_t){.options = &report->options, .query = &report->query, .galley = table_new_galley(&report->table)};
}

void queue_report_print(const queue_report_t *report, queue_t *queue, FILE *stream) {
    queue_finish(queue);
    table_print_galley(&report->table, queue->galley, stream);
}
