#include "controller/state/meter.h"

#include <math.h>
#include <time.h>

#include "common/protocol/job_facts.h"

enum { MONTHS_PER_QUARTER = 3 };
static const double MOST_READABLE = 0x1p62;

void meter_clear(meter_t *meter) {
    EACH(flow, meter->flows) {
        free(flow->name);
    }
    arrfree(meter->flows);
    hmfree(meter->active);
    amounts_free(&meter->held);
    *meter = (meter_t){0};
}

void meter_advance(meter_t *meter, fading_t fading, int64_t time_ms) {
    if (time_ms <= meter->as_of_ms) {
        return;
    }
    bool is_reset = !meter->lasting && meter->as_of_ms < fading.reset_ms && fading.reset_ms <= time_ms;
    double span_s = (double)(time_ms - (is_reset ? fading.reset_ms : meter->as_of_ms)) / MS_PER_S;
    double kept = is_reset ? 0 : 1;
    if (fading.half_life_minutes > 0 && !meter->lasting) {
        double decay_per_s = M_LN2 * MS_PER_S / ((double)fading.half_life_minutes * MS_PER_MINUTE);
        double lost = -expm1(-decay_per_s * span_s);
        kept *= 1 - lost;
        span_s = lost / decay_per_s; // what is added decays too
    }
    EACH(flow, meter->flows) {
        flow->per_s = meter->running ? flow->per_s : 0; // rounding leaves a little of what was taken off
        flow->used = MAX(0, flow->used * kept + flow->per_s * span_s);
    }
    meter->as_of_ms = time_ms;
}

static flow_t *find_flow(const meter_t *meter, const char *name) {
    EACH(flow, meter->flows) {
        if (text_equal(flow->name, name)) {
            return flow;
        }
    }
    return NULL;
}

static flow_t *flow_of(meter_t *meter, const char *name) {
    flow_t *flow = find_flow(meter, name);
    if (!flow) {
        arrput(meter->flows, (flow_t){.name = text_copy(name)});
    }
    return flow ? flow : &arrlast(meter->flows);
}

double meter_used(const meter_t *meter, const char *name) {
    const flow_t *flow = find_flow(meter, name);
    return flow ? flow->used : 0;
}

void meter_change_rate(meter_t *meter, const char *name, double per_s, int64_t late_ms) {
    flow_t *flow = flow_of(meter, name);
    flow->per_s += per_s;
    flow->used = MAX(0, flow->used + per_s * (double)late_ms / MS_PER_S);
}

void meter_add_usage(meter_t *meter, const char *name, double used) {
    flow_of(meter, name)->used += used;
}

amount_t *meter_read(const meter_t *meter, double unit) {
    amount_t *amounts = NULL;
    EACH(flow, meter->flows) {
        amounts_add(&amounts, flow->name, NULL, llround(MIN(flow->used / unit, MOST_READABLE)));
    }
    return amounts;
}

int64_t reset_period_start_ms(reset_period_t period, int64_t now_ms) {
    time_t now = now_ms / MS_PER_S;
    struct tm today;
    if (period == RESET_NEVER || !localtime_r(&now, &today)) {
        return 0;
    }
    struct tm start = {.tm_year = today.tm_year, .tm_mon = today.tm_mon, .tm_mday = 1, .tm_isdst = -1};
    if (period == RESET_DAILY || period == RESET_WEEKLY) {
        start.tm_mday = today.tm_mday - (period == RESET_WEEKLY ? today.tm_wday : 0);
    } else if (period != RESET_MONTHLY) {
        start.tm_mon -= period == RESET_YEARLY ? today.tm_mon : today.tm_mon % MONTHS_PER_QUARTER;
    }
    return (int64_t)mktime(&start) * MS_PER_S;
}
