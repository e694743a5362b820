// Makes a row for each job in the queue, a slice at a time, so that a million keep no other request waiting. The rows
// of jobs that change between slices are made again, so together they show one moment: that at which the last was made.
#pragma once

#include "controller/requests/call.h"

typedef struct {
    int64_t job_id;
    int64_t uid;
    bytes_t packed; // empty if the job is not listed
} walked_row_t;

typedef bytes_t row_maker_t(const void *context, const call_t *call, job_entry_t *job, const job_t *record);

// With the first two set and the rest zeroed, it is at the beginning.
typedef struct {
    row_maker_t *make_row;
    const void *context;

    walked_row_t *rows;   // one for each job that has been visited, by id
    int64_t change_count; // of the job table, when they were last up to date
    int restarts;
    bool is_over;
    ptrdiff_t taken_count;
} job_walk_t;

void job_walk_clear(job_walk_t *walk);

void job_walk_continue(job_walk_t *walk, const call_t *call);

// Once it is over: the next row that is not empty, which the caller frees. False after the last.
bool job_walk_take_row(job_walk_t *walk, walked_row_t *row);
