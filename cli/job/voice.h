// What sbatch, srun and salloc say alike, on standard error.
#pragma once

#include "cli/job/options.h"
#include "common/protocol/job_requests.h"

// 1, unless SLURM_EXIT_ERROR says otherwise.
int voice_failure_status(void);

// These print each line of `error`, and return the exit status. An option's error is NULL if getopt has spoken.
int voice_failure(const char *program, const char *error);
int voice_option_failure(const char *program, const job_options_t *options, const char *error);

// The options' warnings, unless they say --quiet; and with --verbose, the request.
void voice_review(const char *program, const job_options_t *options, const job_request_t *request);

// The answer to --test-only.
void voice_forecast(const char *program, const submit_reply_t *reply);
