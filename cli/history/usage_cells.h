// The columns that say what a step's tasks have used. They read an entry_t.
#pragma once

#include "cli/history/entry.h"
#include "cli/table/column.h"

typedef enum { OF_CPU, OF_READING, OF_MEMORY, OF_PAGES, OF_ADDRESS_SPACE, OF_WRITING, MEASURE_COUNT } measure_t;
typedef enum { AVERAGE, TOTAL, MOST, MOST_NODE, MOST_TASK, LEAST, LEAST_NODE, LEAST_TASK, ASPECT_COUNT } aspect_t;

// A column's `role` says which it shows.
#define USAGE_ROLE(measure, aspect) ((measure)*ASPECT_COUNT + (aspect))

column_reader_t history_read_measure;
// cpu=00:01:00,fs/disk=2M,mem=1G,...: each measure from the role's on, but for OF_WRITING, which stands alone.
column_reader_t history_read_measures;

// Slurm's name for it among trackable resources.
const char *measure_name(measure_t measure);
// In milliseconds, bytes or page faults; or a task's rank, for the aspects that name a task or its node.
int64_t measure_value(const usage_t *usage, measure_t measure, aspect_t aspect);
// NULL if the step has no such task.
const char *step_node_of_task(const step_t *step, int64_t rank);

// As the outlook wants it. `unit` is that of `count`: a letter of KMGTP, or 0 for bytes.
char *history_size(const outlook_t *outlook, int64_t count, char unit);
