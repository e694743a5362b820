#include "controller/requests/job_walk.h"

enum { JOBS_PER_SLICE = 250 };

void job_walk_clear(job_walk_t *walk) {
    for (ptrdiff_t index = walk->taken_count; index < arrlen(walk->rows); index++) {
        bytes_free(&walk->rows[index].packed);
    }
    arrfree(walk->rows);
}

static walked_row_t row_of(const job_walk_t *walk, const call_t *call, job_entry_t *job) {
    job_t scratch;
    const job_t *record = job_peek(job, &scratch);
    return (walked_row_t){job->id, record->uid, walk->make_row(walk->context, call, job, record)};
}

static int compare_rows(const void *a, const void *b) {
    return COMPARE(((const walked_row_t *)a)->job_id, ((const walked_row_t *)b)->job_id);
}

// A new job has a higher id than any other, so its turn is still to come. If the changes are too many to follow, the
// walk starts again, and faster.
static void catch_up(job_walk_t *walk, const call_t *call) {
    job_table_t *jobs = &call->cluster->jobs;
    for (int64_t count = walk->change_count; walk->rows && count < jobs->change_count; count++) {
        walked_row_t bare = {.job_id = job_table_changed_id(jobs, count)};
        walked_row_t *row = bsearch(&bare, walk->rows, arrlenu(walk->rows), sizeof bare, compare_rows);
        if (row) {
            job_entry_t *job = job_table_find(jobs, row->job_id);
            bytes_free(&row->packed);
            *row = job ? row_of(walk, call, job) : bare;
        } else if (!bare.job_id) {
            job_walk_clear(walk);
            walk->restarts++;
        }
    }
}

// The slice grows by what has changed, so that the end is reached however fast jobs are submitted.
void job_walk_continue(job_walk_t *walk, const call_t *call) {
    job_table_t *jobs = &call->cluster->jobs;
    catch_up(walk, call);
    int64_t count = (int64_t)JOBS_PER_SLICE << walk->restarts;
    count += walk->rows ? MIN(jobs->change_count - walk->change_count, CHANGES_REMEMBERED) : 0;
    job_entry_t *job = job_table_from(jobs, walk->rows ? arrlast(walk->rows).job_id + 1 : 0);
    for (job_entry_t *next = NULL; job && count > 0; job = next, count--) {
        next = job_table_next(job);
        job_prefetch(next);
        arrput(walk->rows, row_of(walk, call, job));
    }
    walk->change_count = jobs->change_count;
    walk->is_over = !job;
}

bool job_walk_take_row(job_walk_t *walk, walked_row_t *row) {
    while (walk->taken_count < arrlen(walk->rows)) {
        *row = walk->rows[walk->taken_count++];
        if (row->packed.data) {
            return true;
        }
    }
    return false;
}
