// The front pass starts jobs strictly in order. One that must wait is promised the nodes that it could use, and later
// jobs get only the others. It needs no plan, and is all there is under sched/builtin.
#pragma once

#include "controller/sched/scheduler.h"

void front_pass(scheduler_t *scheduler);

// Promises anew what every waiting job but `absent` could use, and returns the round. It starts nothing.
uint64_t front_promise_all(scheduler_t *scheduler, const job_entry_t *absent);
