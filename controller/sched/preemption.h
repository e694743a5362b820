// Choosing whom to preempt.
#pragma once

#include "controller/sched/outlook.h"

// Leaves as few of the victims taken as will make room in `outlook`, preferring those that lose least. Returns false if
// even all of them would not. The choice is the smallest there is when the victims are few, and none of it can be
// spared when they are many.
bool preemption_choose(outlook_t outlook, victims_t *victims);
