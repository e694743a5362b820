// A step while it runs, as srun sees it. session.c moves its input and output; verdict.c heeds signals and the ends of
// tasks.
#pragma once

#include "cli/job/tenancy.h"
#include "cli/srun/crew.h"
#include "cli/srun/exchange.h"
#include "cli/srun/plan.h"
#include "cli/srun/terminal.h"

typedef enum { ENDING_NOT, ENDING_GENTLY, ENDING_AT_ONCE, ENDING_UNSEEN } ending_t;

// Times are on the steady clock, and 0 when they have not come.
typedef struct {
    const srun_options_t *options;
    const step_grant_t *grant;
    tenancy_t *tenancy;
    plan_t plan;
    crew_t crew;
    exchange_t *exchange;
    outlet_t outlet;
    terminal_t terminal;
    ptrdiff_t turn; // the hand that is heard first
    step_news_t news;

    bool *has_exited;   // by rank
    tiding_t *failures; // exits that are still to be reported
    int64_t status;
    ending_t ending;         // how far srun itself has gone in ending the step; in the end it just leaves
    bool has_ended_the_rest; // of the tasks, for the sake of one
    bool has_stopped_task;   // one has ended after its node was told to stop the step
    int64_t interrupt_time_ms;
    int64_t kill_time_ms; // when --wait, or the grace after a bad exit, runs out
    int64_t done_time_ms; // when the last node said its last
} session_t;

// Runs a step that has been granted to its end, and returns srun's exit status.
int session_run(const srun_options_t *options, const step_grant_t *grant, tenancy_t *tenancy);

// A line of srun's own, in its place among the tasks' lines: "srun: ...". Only errors are said under --quiet.
void session_inform(session_t *session, const char *format, ...) PRINTF_LIKE(2);
void session_complain(session_t *session, const char *format, ...) PRINTF_LIKE(2);

void verdict_take_signal(session_t *session, int signal);
// Under --verbose.
void verdict_tell_of_launch(session_t *session, const hand_t *hand);
void verdict_take_exit(session_t *session, const tiding_t *exit);
// Reports the failures that a node has told of since the last call.
void verdict_report(session_t *session, const hand_t *hand);
void verdict_take_news(session_t *session, const step_news_t *before);
void verdict_look_at_clock(session_t *session);
void verdict_heed_mpi(session_t *session);

// Each call goes further: SIGTERM, then SIGKILL, and then srun leaves without waiting.
void verdict_end_step(session_t *session);
