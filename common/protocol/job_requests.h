// The bodies of job.* requests and replies.
#pragma once

#include "common/protocol/job.h"
#include "common/protocol/problem.h"

#define SUBMISSION_FIELDS(F)                                                                     \
    F(RECORD(job_request), request, "What the job needs")                                        \
    F(BYTES, script, "Starts with #!")                                                           \
    F(RECORD(job_context), context, "What it inherits")                                          \
    F(TEXT, array, "--array, as typed: 1-100:2%5")                                               \
    F(BOOL, hold, "--hold")                                                                      \
    F(BOOL, interactive, "It has no script: srun or salloc will use it")                         \
    F(RECORD(lease), lease, "For those: whether it lives for the sender, and when that started") \
    F(BOOL, test_only, "Judge it, and queue nothing")
RECORD_TYPE(submission, SUBMISSION_FIELDS);

#define SUBMIT_REPLY_FIELDS(F)                                                  \
    F(INT, job_id, "Of the job or array; for a test, the id that it would get") \
    F(INT, sequence, "All of the job's events have greater numbers than this")  \
    F(INT, task_count, "1, or the size of the array")                           \
    F(INT, start_time_ms, "For a test: when it would start")                    \
    F(INT, cpu_count, "For a test")                                             \
    F(TEXT, node_list, "For a test")                                            \
    F(TEXT, partition, "For a test")
RECORD_TYPE(submit_reply, SUBMIT_REPLY_FIELDS);

// A job must match every field that is set, and any element of a list.
#define JOB_FILTER_FIELDS(F)                                                                     \
    F(TEXTS, ids, "7 (a job, or all of an array), 7_3, 7_[1-4,9]")                               \
    F(INTS, uids, "Owners")                                                                      \
    F(TEXTS, names, "Job names")                                                                 \
    F(TEXTS, partitions, "Any that the job runs in or asks for")                                 \
    F(TEXTS, accounts, "Accounts")                                                               \
    F(TEXTS, qos, "Qualities of service")                                                        \
    F(TEXTS, reservations, "Any that the job runs in or asks for")                               \
    F(TEXTS, wckeys, "Workload keys")                                                            \
    F(TEXTS, licenses, "The job asks for one of these")                                          \
    F(TEXT, nodes, "A host list: the job has one of these")                                      \
    F(TEXTS, states, "Names of states as shown. If empty, those of jobs that have not finished") \
    F(BOOL, any_state, "Every state, for as long as MinJobAge keeps an ended job")               \
    F(BOOL, any_case, "Names and accounts match in any letter case")                             \
    F(BOOL, skip_hidden, "Not jobs in partitions that are hidden from the sender")
RECORD_TYPE(job_filter, JOB_FILTER_FIELDS);

#define JOB_QUERY_FIELDS(F)                                                              \
    F(RECORD(job_filter), filter, "Which jobs")                                          \
    F(TEXTS, fields, "Paths in a row, such as job.request.name; the whole row if empty") \
    F(BOOL, planned, "Only waiting jobs whose start is planned")                         \
    F(BOOL, must_exist, "Refuse with invalid_job if no job or array of filter.ids is in the queue")
RECORD_TYPE(job_query, JOB_QUERY_FIELDS);

#define JOB_LISTING_FIELDS(F) F(RECORDS(job_row), rows, "By id")
RECORD_TYPE(job_listing, JOB_LISTING_FIELDS);

// Requests that act on many jobs do what they can, and list the rest.
#define JOB_REFUSAL_FIELDS(F)                   \
    F(TEXT, job, "As commands name it: 7, 7_3") \
    F(RECORD(problem), problem, "Why not")
RECORD_TYPE(job_refusal, JOB_REFUSAL_FIELDS);

#define JOB_OUTCOME_FIELDS(F)                      \
    F(INT, done, "How many records were acted on") \
    F(RECORDS(job_refusal), refusals, "Also invalid_job for each of the ids that is not in the queue")
RECORD_TYPE(job_outcome, JOB_OUTCOME_FIELDS);

#define SIGNAL_TARGETS(E)                                   \
    E(SIGNAL_STEPS, "steps") /* all but the batch script */ \
    E(SIGNAL_BATCH, "batch") /* the script's own process */ \
    E(SIGNAL_ALL, "all")     /* every process */
ENUMERATION(signal_target, SIGNAL_TARGETS);

#define CANCEL_REQUEST_FIELDS(F)                                        \
    F(RECORD(job_filter), filter, "Which jobs; it must name something") \
    F(INT, signal, "Send this in place of cancelling")                  \
    F(ENUM(signal_target), target, "To whom")
RECORD_TYPE(cancel_request, CANCEL_REQUEST_FIELDS);

// For job.hold, job.release, job.requeue, job.suspend, job.resume, job.top and job.notify.
#define JOB_ACTION_FIELDS(F)                                                              \
    F(RECORD(job_filter), filter, "Which jobs; it must name something")                   \
    F(BOOL, hold, "job.requeue: hold it too")                                             \
    F(BOOL, as_user, "A hold that the owner may lift, though an administrator places it") \
    F(TEXT, message, "job.notify: written to the job's error output")
RECORD_TYPE(job_action, JOB_ACTION_FIELDS);

#define JOB_UPDATE_FIELDS(F)                                                                              \
    F(RECORD(job_filter), filter, "Which jobs; it must name something")                                   \
    F(TEXTS, fields, "Those of `values` to apply, empty ones too; also array_throttle and admin_comment") \
    F(RECORD(job_request), values, "The new values. Priority 0 holds the job")                            \
    F(INT, time_limit_change_minutes, "Added to the time limit")                                          \
    F(INT, end_time_ms, "Sets a running job's time limit so that it runs out then")                       \
    F(INT, cpu_count, "Reached with more or fewer tasks; for a job of one task, with CPUs for that")      \
    F(INT, array_throttle, "If `fields` names it")                                                        \
    F(TEXT, admin_comment, "If `fields` names it")
RECORD_TYPE(job_update, JOB_UPDATE_FIELDS);

#define SCRIPT_QUERY_FIELDS(F) F(TEXT, job, "7 or 7_3")
RECORD_TYPE(script_query, SCRIPT_QUERY_FIELDS);

#define SCRIPT_REPLY_FIELDS(F) F(BYTES, script, "As submitted")
RECORD_TYPE(script_reply, SCRIPT_REPLY_FIELDS);
