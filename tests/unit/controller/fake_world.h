// The store and the agents behind a rig.
#pragma once

#include "tests/unit/controller/rig.h"

world_t fake_world(rig_t *rig);

// NULL if it is not stored.
job_t *fake_stored_job(rig_t *rig, int64_t job_id);
