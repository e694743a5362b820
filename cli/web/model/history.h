// How busy the cluster has been over the last day. Levels are weighed by how long they lasted, so a job counts however
// short it was. Times are on any clock that does not go back.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HISTORY_SLICE_MS = 2000, HISTORY_MS = 24 * 3600 * 1000 };

// The first three are shares of the whole cluster, from 0 to 1.
typedef enum { GAUGE_CPUS, GAUGE_MEMORY, GAUGE_GPUS, GAUGE_RUNNING, GAUGE_PENDING, GAUGE_COUNT } gauge_t;

typedef struct {
    bool known; // not while the cluster is lost
    double gauges[GAUGE_COUNT];
} level_t;

typedef struct history history_t;

history_t *history_new(int64_t now_ms);
void history_destroy(history_t **history);

// The level from now until the next call.
void history_set(history_t *history, int64_t now_ms, level_t level);

// The earliest time that it can tell of.
int64_t history_start_ms(const history_t *history);

// The mean over the slices that begin in [from_ms, to_ms), as of the last history_set.
level_t history_mean(const history_t *history, int64_t from_ms, int64_t to_ms);
