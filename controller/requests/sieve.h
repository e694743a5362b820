// A history filter, made quick to test. It needs nothing of the cluster, so it can sift stored jobs on any thread.
#pragma once

#include "common/notation/index_set.h"
#include "common/protocol/history.h"
#include "common/protocol/problem.h"

typedef struct {
    int64_t id;        // of a job or an array
    index_set_t tasks; // empty for all
} wanted_job_t;

typedef struct {
    const history_filter_t *filter;
    int64_t since_ms;
    int64_t until_ms;
    wanted_job_t *jobs; // these three ascend, without repeats
    int64_t *uids;
    char **nodes;
} sieve_t;

// The filter must outlive the sieve, which must be cleared even after a refusal.
bool sieve_prepare(sieve_t *sieve, const history_filter_t *filter, int64_t now_ms, problem_t *problem);
void sieve_clear(sieve_t *sieve);

// Whether the job meets all of the filter but `reasons`. Its array.tasks is narrowed to the tasks that are wanted.
bool sieve_passes(const sieve_t *sieve, job_t *job);
