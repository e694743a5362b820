// How many of a step's tasks each of its nodes gets, and which.
#pragma once

#include "common/protocol/step.h"

// `parts` come with their nodes, and with the most tasks that each can take in `share.tasks`: at least 1, and `count`
// or more together. They leave with their ranks, and with the number of those in `share.tasks`.
void ranks_deal(step_part_t *parts, int64_t count, const step_wishes_t *wishes);
