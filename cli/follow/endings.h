// Waiting for jobs to end, on their events alone.
#pragma once

#include "cli/job/names.h"
#include "common/bus/client.h"

// Zeroed, it waits for nothing.
typedef struct {
    job_name_t *unfinished; // a growing array: a job, or the tasks of an array, that have still to end
    int status;             // the highest exit status so far; a job that did not complete counts as 1 at least
} endings_t;

void endings_clear(endings_t *endings);

// Waits for the record too; or, if it has ended, takes its status.
void endings_add(endings_t *endings, const job_t *job);

// Follows job.ended from `place` until none is left.
bool endings_await(endings_t *endings, client_t *client, const replay_request_t *place, problem_t *problem);

// sbatch --wait: for a job that has just been submitted, with this --array or none.
bool wait_for_job(client_t *client, const submit_reply_t *submitted, const char *array, int *status,
                  problem_t *problem);
