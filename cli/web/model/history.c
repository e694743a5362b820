#include "cli/web/model/history.h"

#include "common/base/containers.h"

enum { SLICE_COUNT = HISTORY_MS / HISTORY_SLICE_MS };

typedef struct {
    int64_t number; // its start, in slices; tells a slice from the one a day before
    int64_t known_ms;
    double sums[GAUGE_COUNT]; // of level times milliseconds
} slice_t;

struct history {
    int64_t first_ms;
    int64_t latest_ms;
    level_t level;
    slice_t slices[SLICE_COUNT]; // a ring
};

history_t *history_new(int64_t now_ms) {
    history_t *history = NEW(history_t);
    history->first_ms = history->latest_ms = now_ms;
    return history;
}

void history_destroy(history_t **history) {
    free(TAKE(*history));
}

int64_t history_start_ms(const history_t *history) {
    return MAX(history->first_ms, history->latest_ms - HISTORY_MS);
}

void history_set(history_t *history, int64_t now_ms, level_t level) {
    for (int64_t from_ms = MAX(history->latest_ms, now_ms - HISTORY_MS); history->level.known && from_ms < now_ms;) {
        int64_t number = from_ms / HISTORY_SLICE_MS;
        int64_t lasted_ms = MIN(now_ms, (number + 1) * HISTORY_SLICE_MS) - from_ms;
        slice_t *slice = &history->slices[number % SLICE_COUNT];
        if (slice->number != number) {
            *slice = (slice_t){.number = number};
        }
        slice->known_ms += lasted_ms;
        for (gauge_t gauge = 0; gauge < GAUGE_COUNT; gauge++) {
            slice->sums[gauge] += history->level.gauges[gauge] * (double)lasted_ms;
        }
        from_ms += lasted_ms;
    }
    history->latest_ms = now_ms;
    history->level = level;
}

level_t history_mean(const history_t *history, int64_t from_ms, int64_t to_ms) {
    level_t mean = {0};
    int64_t known_ms = 0;
    for (int64_t number = howmany(MAX(0, from_ms), HISTORY_SLICE_MS); number * HISTORY_SLICE_MS < to_ms; number++) {
        const slice_t *slice = &history->slices[number % SLICE_COUNT];
        if (slice->number != number) {
            continue;
        }
        known_ms += slice->known_ms;
        for (gauge_t gauge = 0; gauge < GAUGE_COUNT; gauge++) {
            mean.gauges[gauge] += slice->sums[gauge];
        }
    }
    mean.known = known_ms > 0;
    for (gauge_t gauge = 0; mean.known && gauge < GAUGE_COUNT; gauge++) {
        mean.gauges[gauge] /= (double)known_ms;
    }
    return mean;
}
