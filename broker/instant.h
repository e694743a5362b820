// The time, as the router takes it.
#pragma once

#include "broker/routing/router.h"
#include "common/host/clock.h"

static inline instant_t instant_now(void) {
    return (instant_t){.steady_ms = clock_steady_ms(), .wall_ms = clock_wall_ms()};
}
