// HealthCheckProgram. As in Slurm, its exit status changes nothing: the program drains the node itself, with scontrol.
#pragma once

#include <uv.h>

#include "common/protocol/settings.h"

typedef struct health health_t;

// `dir` and `node` must outlive it.
health_t *health_new(uv_loop_t *loop, const char *dir, const char *node);

// Kills a check that is still running.
void health_destroy(health_t **health);

// If the program or its interval has changed, runs it now and then at the interval.
void health_configure(health_t *health, const node_settings_t *settings);
