// One run of squeue: what its options settle, and the table that follows from a queue.
#pragma once

#include "cli/squeue/lines.h"

typedef struct {
    squeue_options_t options;
    queue_query_t query;
    table_t table;
} queue_report_t;

// After a failure without an error, getopt has named the cause.
bool queue_report_prepare(queue_report_t *report, int argc, char **argv, char **error);
void queue_report_clear(queue_report_t *report);

// An empty queue, to be filled with the controller's replies.
queue_t queue_report_begin(const queue_report_t *report);
void queue_report_print(const queue_report_t *report, queue_t *queue, FILE *stream);
