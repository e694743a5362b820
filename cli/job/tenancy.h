// A job that lives for this process, as srun's and salloc's do: asking for it, waiting for it, and giving it back.
// Whatever fails here has been complained of.
#pragma once

#include "cli/job/options.h"
#include "common/bus/client.h"

typedef struct tenancy tenancy_t;

struct tenancy {
    const char *program;
    const job_options_t *options;
    client_t *client;
    int interrupts;     // from interrupts_divert
    int64_t give_up_ms; // on the steady clock, for --immediate; 0 for never
    int signal;         // that has cut a wait short; else 0
    int64_t job_id;
    job_news_t news;
    step_grant_t grant; // srun's step, once it has one
};

// --immediate[=SECONDS]; the member is an int64_t.
option_handler_t set_immediate;

// Becomes the user of --uid, and checks --clusters.
bool tenancy_open(tenancy_t *tenancy, const char *program, const job_options_t *options, int64_t immediate_s);
void tenancy_clear(tenancy_t *tenancy);

// Makes a request that the controller may keep waiting, again and again while it is silent or cannot be reached. With
// no problem set, false means that a signal to end has come, or that --immediate has run out.
bool tenancy_call(tenancy_t *tenancy, const verb_t *verb, const void *request, void *reply, problem_t *problem);

// Submits the job, and returns once it is ready; or with --test-only says when it would be, and fails with status 0.
// After a failure no job is left. A job that starts at once is granted `step` too, unless that is NULL.
bool tenancy_acquire(tenancy_t *tenancy, const job_request_t *request, const step_request_t *step, bool leased,
                     int *status);

// The exit status after a wait that was cut short.
int tenancy_status_of_giving_up(const tenancy_t *tenancy);

void tenancy_cancel(tenancy_t *tenancy);

// "PROGRAM: ...", unless --quiet was given.
void tenancy_inform(const tenancy_t *tenancy, const char *format, ...) PRINTF_LIKE(2);
