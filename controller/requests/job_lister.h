// Lists the queue a slice at a time, so that a million rows keep no other request waiting. The rows of jobs that change
// between slices are made again, so the listing shows one moment: that at which its last row was made.
#pragma once

#include "controller/requests/call.h"

// NULL if the query is refused.
job_lister_t *job_lister_new(call_t *call, const job_query_t *query);
void job_lister_destroy(job_lister_t **lister);

// Does the next slice of call->unfinished. After the last, that is NULL and call->pages has the listing.
void job_lister_continue(call_t *call);
