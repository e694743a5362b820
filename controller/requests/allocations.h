// What the requests of srun and salloc share.
#pragma once

#include "controller/requests/call.h"

// NULL, with call->problem, if it is not in the queue or is another user's. Tasks run as the job's owner, so not even
// an administrator may use another's.
job_entry_t *find_own_job(call_t *call, int64_t job_id);

lease_t lease_of_sender(const sender_t *sender, int64_t start_ticks);
