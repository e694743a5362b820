// A holder's lanes to its srun.
#pragma once

#include "common/bus/lane.h"
#include "nodeagent/holder/supervisor.h"

typedef struct {
    const assignment_t *assignment;
    supervisor_t *supervisor;
    char **route; // to srun, once it has spoken
    lane_t lanes[LANE_COUNT];
} tether_t;

tether_t tether_new(const assignment_t *assignment, supervisor_t *supervisor);
void tether_clear(tether_t *tether);

// Takes in a parcel that the agent has passed on, if it comes from the job's owner and from the srun that spoke first.
void tether_hear(tether_t *tether, const instruction_t *instruction);

// Sends what is due, and returns when more will be, on the steady clock.
int64_t tether_flush(tether_t *tether);

// Puts it in the lane of the tasks, room or not.
void tether_tell(tether_t *tether, tiding_t tiding);

bool tether_is_settled(const tether_t *tether);
