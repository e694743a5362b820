// Replaying a trace under one configuration, and what is measured of it.
#pragma once

#include "common/conf/conf.h"
#include "controller/simulator/trace.h"

enum { SAMPLE_COUNT = 240 };

typedef struct {
    char *name;
    int64_t jobs;    // that completed; the figures are of these
    int64_t refused; // at submission
    char *first_refusal;
    int64_t unfinished; // never started, or were preempted for good
    double mean_wait_s; // a job waits for as long as it is in the queue, less its run time
    int64_t max_wait_s;
    double mean_bounded_slowdown;
    double utilisation; // of all CPUs, from the first submission to the last end

    // Means over equal parts of that time
    int64_t length_s;
    double busy[SAMPLE_COUNT]; // as a fraction of the CPUs
    double waiting[SAMPLE_COUNT];
} figures_t;

// Called now and then with the fraction of the jobs that have ended.
typedef void progress_t(const char *name, double fraction);

// Takes what `conf` holds. `progress` may be NULL.
figures_t replay(const trace_t *trace, const char *name, conf_t *conf, progress_t *progress);
void figures_clear(figures_t *figures);

// Sets what a policy's name stands for, and nothing else.
bool policy_apply(const char *name, scheduling_t *scheduling, char **error);
