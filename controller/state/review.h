// What happens to a job without anyone asking: because of the clock, or because of another job.
#pragma once

#include "controller/state/cluster.h"

// Looks at a touched job, does what is due, and sets its alarm. Returns false if the job has left the queue, and is
// freed.
bool job_review(cluster_t *cluster, job_entry_t *job);

// Whether as many of its array's tasks are running as its %N allows.
bool job_is_throttled(const job_entry_t *job);
