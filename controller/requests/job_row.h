// A job as listings show it. All that is not in its record is derived here, when asked.
#pragma once

#include "controller/requests/selection.h"

// The row borrows the job's record, and must be given to job_row_release and not cleared. Filling in the paths is the
// costly part.
job_row_t job_row_of(scheduler_t *scheduler, const match_t *match, bool with_paths);
// Adds when and where a waiting job is expected to start, which can take some planning.
void job_row_add_plan(scheduler_t *scheduler, const match_t *match, job_row_t *row);
void job_row_release(job_row_t *row);
