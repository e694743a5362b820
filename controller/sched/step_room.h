// What the other steps of a job leave of it on each node, and taking a step's share from that.
#pragma once

#include "controller/state/cluster.h"

// The job's shares, in their order, less what its running steps have claimed; or, without `minds_others`, whole.
share_t *step_room(const job_entry_t *job, bool minds_others);
void step_room_free(share_t **room);

// How many of an amount's kind there are.
int64_t share_count_gres(const share_t *share, const amount_t *kind);

// Moves up to `count` of that kind from one share to the other, and returns how many it moved.
int64_t share_move_gres(share_t *from, share_t *to, const amount_t *kind, int64_t count);
