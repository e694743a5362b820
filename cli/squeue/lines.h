// From the controller's records to squeue's lines. A record may make many lines (--array, --priority), and the waiting
// records of one array make one.
#pragma once

#include "cli/squeue/query.h"

// All that one table is made from.
typedef struct {
    const squeue_options_t *options;
    const queue_query_t *query;
    job_listing_t jobs;
    cluster_info_t cluster;         // if a column needs it
    partition_listing_t partitions; // under --priority
} queue_t;

void queue_replies_clear(queue_t *queue);

// The id of the array, or of the plain job.
int64_t queue_family_id(const job_row_t *row);

enum { NO_TASK = -1 };

typedef struct {
    const queue_t *queue;
    const job_row_t *row;
    const partition_t *partition; // under --priority, the one that this line is for; else NULL
    int64_t task;                 // NO_TASK for a plain job, and for tasks that are shown as a range
} queue_line_t;

// Adds the fields that queue_lines reads to a list of texts.
void queue_lines_add_needs(char ***paths);

// A growing array, in the order that breaks ties between sort keys. It points into `queue`, whose records it changes.
queue_line_t *queue_lines(queue_t *queue);
