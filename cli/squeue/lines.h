// From the controller's records to squeue's lines. A record may make many lines (--array, --priority), and the waiting
// records of one array make one.
#pragma once

#include "cli/squeue/query.h"
#include "cli/table/galley.h"

// All that one table is made from.
typedef struct {
    job_listing_t jobs;   // first, for the handler of its pages
    ptrdiff_t kept_count; // of those rows, from earlier pages
    const squeue_options_t *options;
    const queue_query_t *query;
    galley_t *galley;
    struct queue_line *array_lines; // the galley points to them
    cluster_info_t cluster;         // if a column needs it
    partition_listing_t partitions; // under --priority
} queue_t;

void queue_replies_clear(queue_t *queue);

// The id of the array, or of the plain job.
int64_t queue_family_id(const job_row_t *row);

enum { NO_TASK = -1 };

typedef struct queue_line {
    const queue_t *queue;
    const job_row_t *row;
    const partition_t *partition; // under --priority, the one that this line is for; else NULL
    int64_t task;                 // NO_TASK for a plain job, and for tasks that are shown as a range
} queue_line_t;

// Adds the fields that the next two read to a list of texts.
void queue_lines_add_needs(char ***paths);

// Moves the plain jobs among the rows that have come to the galley. The other replies must be there already.
void queue_take_page(queue_t *queue);
// Adds all the rest, when no more will come.
void queue_finish(queue_t *queue);
