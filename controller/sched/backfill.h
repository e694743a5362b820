// Backfill starts the jobs that the front pass has left, where they fit around the plan of those before them. The plan
// is worked out only for a job that would fit the free resources, so a full cluster needs none.
#pragma once

#include "controller/sched/scheduler.h"

// The effort, in looks at a node, after which a pass yields to requests: about half a millisecond.
enum { BACKFILL_SLICE = 2500 };

// Asks for a pass over the lines from `rank` on, or over all if that is NULL.
void backfill_want(backfill_t *backfill, const rank_t *rank);

// Goes on with the pass that is under way, or begins the one that is wanted. Returns true if it changed something or
// came to the end, and false if there is nothing to do or the plan's effort has reached `effort_limit`.
bool backfill_run(scheduler_t *scheduler, int64_t effort_limit);

void backfill_abandon(backfill_t *backfill);
