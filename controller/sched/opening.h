// Whether a bid can start now, and starting it. The front pass and backfill differ only in the timeline that they give.
#pragma once

#include "controller/sched/outlook.h"
#include "controller/sched/quota.h"

typedef struct {
    outlook_t outlook;
    int64_t limit_minutes; // as asked, or the longest down to --time-min for which there is room
    portion_t *portions;   // NULL if the victims must make room first
    victims_t victims;
    bar_t bar;      // once it is found to be barred
    bool backfills; // for the job's record
} opening_t;

// It tries the free resources for the whole time limit, then for less, and only then preemption. It fills in the
// outlook's span. The opening must be cleared whatever the answer.
bool opening_find(outlook_t outlook, opening_t *opening);
void opening_clear(opening_t *opening);

typedef enum {
    START_FAILED,
    START_BARRED,    // what it would get passes a limit
    START_PREEMPTED, // jobs were told to make room, and it waits for them
    START_DONE,
} start_t;

// Whether a limit forbids what the opening, which needs no victims, would give.
bool opening_is_barred(opening_t *opening);

// `*job` is the bid's. If it is a range, its first task starts, and `*job` becomes that one's record.
start_t opening_take(opening_t *opening, job_entry_t **job);
