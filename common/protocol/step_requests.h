// The bodies of the requests that srun and salloc make, and of those that list and cancel steps.
#pragma once

#include "common/protocol/job_requests.h"
#include "common/protocol/settings.h"
#include "common/protocol/step.h"

// Some of these are not answered until something changes, or half of the request's time has passed. srun and salloc
// give them this long.
enum { LONGEST_WAIT_MS = 30000 };

// Answered when the job's stage is no longer `known`.
#define JOB_STAGES(E)                                                   \
    E(STAGE_UNKNOWN, "unknown")                                         \
    E(STAGE_QUEUED, "queued")                                           \
    E(STAGE_PREPARING, "preparing") /* it has its nodes; prologs run */ \
    E(STAGE_READY, "ready")         /* running or suspended */          \
    E(STAGE_OVER, "over")
ENUMERATION(job_stage, JOB_STAGES);

#define JOB_WAIT_FIELDS(F) F(INT, job_id, "One of the sender's own") F(ENUM(job_stage), known, "What the sender knows")
RECORD_TYPE(job_wait, JOB_WAIT_FIELDS);

#define JOB_NEWS_FIELDS(F)                                                    \
    F(ENUM(job_stage), stage, "Now")                                          \
    F(ENUM(job_state), state, "Likewise")                                     \
    F(TEXT, reason, "Why it waits or ended")                                  \
    F(TEXT, node_list, "Once it has started")                                 \
    F(TEXTS, variables, "Once it is ready: for the command that salloc runs") \
    F(RECORD(launch_settings), settings, "From slurm.conf")
RECORD_TYPE(job_news, JOB_NEWS_FIELDS);

// Gives back an allocation that has no script.
#define JOB_FINISH_FIELDS(F)                  \
    F(INT, job_id, "One of the sender's own") \
    F(INT, exit_code, "Of what ran in it")    \
    F(INT, exit_signal, "That ended what ran in it")
RECORD_TYPE(job_finish, JOB_FINISH_FIELDS);

// A sender that already has a step running gets that one again.
#define STEP_REQUEST_FIELDS(F)                                             \
    F(INT, job_id, "One of the sender's own")                              \
    F(RECORD(job_request), request, "As in a step")                        \
    F(RECORD(step_wishes), wishes, "Likewise")                             \
    F(INT, start_ticks, "When the sending process started, for its lease") \
    F(BOOL, patient, "Refuse with nodes_busy only when half of the request's time has passed without room")
RECORD_TYPE(step_request, STEP_REQUEST_FIELDS);

#define STEP_GRANT_FIELDS(F)                          \
    F(RECORD(step), step, "As it has been launched")  \
    F(TEXT, job_name, "For %x in the names of files") \
    F(BOOL, append, "What --open-mode is by default") \
    F(INT, kill_wait_s, "KillWait")                   \
    F(RECORD(launch_settings), settings, "From slurm.conf")
RECORD_TYPE(step_grant, STEP_GRANT_FIELDS);

// What srun sends outside any job.
#define RUN_REQUEST_FIELDS(F) \
    F(RECORD(submission), submission, "The job") F(RECORD(step_request), step, "Its only step, without the job's id")
RECORD_TYPE(run_request, RUN_REQUEST_FIELDS);

#define RUN_REPLY_FIELDS(F)                                  \
    F(RECORD(submit_reply), submitted, "As from job.submit") \
    F(RECORD(step_grant), grant,                             \
      "If the step has started at once; else empty, and step.create is due when the job is ready")
RECORD_TYPE(run_reply, RUN_REPLY_FIELDS);

// Answered when the step has been told to stop or has ended, whichever the sender does not know yet. Refused
// with invalid_job if the step ended long ago.
#define STEP_WAIT_FIELDS(F) \
    F(RECORD(step_id), step, "One of the sender's own") F(ENUM(stop_cause), known_cause, "What the sender knows")
RECORD_TYPE(step_wait, STEP_WAIT_FIELDS);

#define STEP_NEWS_FIELDS(F)                           \
    F(RECORD(step_id), step, "Which")                 \
    F(INT, uid, "Its owner")                          \
    F(BOOL, ended, "No process of it is left")        \
    F(ENUM(stop_cause), stopped_by, "As in the step") \
    F(INT, exit_status, "As a shell gives it")        \
    F(TEXT, failure, "As in the step")
RECORD_TYPE(step_news, STEP_NEWS_FIELDS);

#define STEP_QUERY_FIELDS(F) \
    F(RECORD(job_filter), filter, "Whose steps; its `nodes` and `names` are about the jobs too")
RECORD_TYPE(step_query, STEP_QUERY_FIELDS);

#define STEP_LISTING_FIELDS(F)                                                             \
    F(RECORDS(step), rows, "Those that run, by job and number; a job's script comes last") \
    F(INT, time_ms, "Now, on the head's clock")
RECORD_TYPE(step_listing, STEP_LISTING_FIELDS);

#define STEP_CANCEL_FIELDS(F)    \
    F(TEXT, job, "7 or 7_3")     \
    F(INT, number, "The step's") \
    F(INT, signal, "Send this in place of cancelling")
RECORD_TYPE(step_cancel, STEP_CANCEL_FIELDS);
