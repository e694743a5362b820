// What stands against one set of limits: the jobs that are charged to it now, and what has been used so far. Usage is a
// function of time, worked out from the rate at which the running jobs add to it, so nothing is summed periodically.
#pragma once

#include "common/protocol/priority.h"

// Beside the resources, whose usage is in seconds, a meter has these.
#define FLOW_WALL "wall"    // the seconds for which jobs have run
#define FLOW_BILLED "usage" // billing times milliseconds: what fair share weighs

typedef struct {
    char *name;
    double used;
    double per_s;
} flow_t;

typedef struct {
    int64_t submitted; // jobs that wait or are active; each task of an array counts
    int64_t accruing;  // waiting ones that have been let gain priority
    struct {
        struct job_entry *key;
        bool value;
    } * active;
    amount_t *held; // by those
    int64_t running;

    flow_t *flows;
    int64_t as_of_ms;
    bool lasting; // its usage neither decays nor is reset
} meter_t;

// How usage is forgotten.
typedef struct {
    int64_t half_life_minutes; // 0 for no decay
    int64_t reset_ms;          // what was used before this does not count
} fading_t;

void meter_clear(meter_t *meter);

// Brings `used` up to that time, unless it is there already.
void meter_advance(meter_t *meter, fading_t fading, int64_t time_ms);
// As of `as_of_ms`.
double meter_used(const meter_t *meter, const char *name);

// These leave `as_of_ms` alone. A change of rate that took effect `late_ms` before that is made up for.
void meter_change_rate(meter_t *meter, const char *name, double per_s, int64_t late_ms);
void meter_add_usage(meter_t *meter, const char *name, double used);

// In whole numbers, each divided by `unit`.
amount_t *meter_read(const meter_t *meter, double unit);

// The start of the day, week, ... that `now_ms` lies in, in local time; 0 for RESET_NEVER.
int64_t reset_period_start_ms(reset_period_t period, int64_t now_ms);
