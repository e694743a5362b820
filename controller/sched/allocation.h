// Turns the counts that placement found into particular CPUs and devices.
#pragma once

#include "controller/sched/placement.h"
#include "controller/state/lifecycle.h"

// For job_start. The portions must come from a view that offered nothing but what is free now.
allocation_t allocation_pick(const demand_t *demand, const portion_t *portions);
