// Whether a request may stand in the queue: the same test when it is submitted and when it is changed.
#pragma once

#include "controller/requests/call.h"

// Checks the values alone: ranges, lengths, and what only an administrator may ask.
bool admit_values(const call_t *call, const job_request_t *request, problem_t *problem);

// Fills in the default partition and time limit, and checks that the owner may use the partitions and that the request
// could ever run in one of them.
bool admit_to_partitions(const call_t *call, job_t *job, problem_t *problem);
