// A job as listings show it. All that is not in its record is derived here, when asked.
#pragma once

#include "controller/requests/selection.h"

// The costly parts of a row.
typedef struct {
    bool paths;
    bool tres;
} row_extras_t;

// The row borrows from `job`, the match's record, and must be given to job_row_release and not cleared.
job_row_t job_row_of(scheduler_t *scheduler, const match_t *match, const job_t *job, row_extras_t extras);
// Adds when and where a waiting job is expected to start, which can take some planning.
void job_row_add_plan(scheduler_t *scheduler, const match_t *match, job_row_t *row);
void job_row_release(job_row_t *row);
