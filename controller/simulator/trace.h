// A log of jobs in the Standard Workload Format: a line of 18 numbers for each, and comments after semicolons.
#pragma once

#include "common/base/text.h"

typedef struct {
    int64_t submit_s;
    int64_t run_s;         // cut at the limit
    int64_t limit_minutes; // rounded up; the run time if none was asked for
    int64_t processors;    // as asked for, else as given
    int64_t user;          // 0 if unknown
} trace_job_t;

typedef struct {
    trace_job_t *jobs;  // by the time of their submission
    int64_t processors; // from the header's MaxProcs, else its MaxNodes; 0 if it has neither
    int64_t dropped;    // jobs with no run time or no processors
} trace_t;

// `name` stands for the text in errors, which begin "NAME:LINE: ".
bool trace_parse(const char *name, const char *text, size_t size, trace_t *trace, char **error);
void trace_clear(trace_t *trace);
