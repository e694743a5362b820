// The bodies of history.list: jobs past and present, as the database has them.
#pragma once

#include "common/protocol/step.h"

#define COUNT_RANGE_FIELDS(F) F(INT, least, "Inclusive") F(INT, most, "Inclusive; 0 for no bound")
RECORD_TYPE(count_range, COUNT_RANGE_FIELDS);

// A job must match every field that is set, and any element of a list. Names match in any letter case.
//
// The period runs from `since_ms` to `until_ms`. With `states`, a job must have been in one of them during it, or have
// ended so during it. Otherwise it must not have ended before it and must have been eligible by its end; or, if it is
// named by id, just submitted by then.
#define HISTORY_FILTER_FIELDS(F)                                                      \
    F(TEXTS, ids, "7 (a job, or all of an array), 7_3, 7_[1-4,9]")                    \
    F(INTS, uids, "Owners")                                                           \
    F(INTS, gids, "Groups")                                                           \
    F(TEXTS, names, "Job names")                                                      \
    F(TEXTS, partitions, "Any that the job ran in or asks for")                       \
    F(TEXTS, accounts, "Accounts")                                                    \
    F(TEXTS, qos, "Qualities of service")                                             \
    F(INTS, associations, "Their ids")                                                \
    F(TEXTS, flags, "As history_flag gives them")                                     \
    F(TEXTS, wckeys, "Workload keys")                                                 \
    F(TEXTS, features, "Words that its --constraint holds: all of them")              \
    F(TEXTS, reasons, "As in a row")                                                  \
    F(TEXT, nodes, "A host list: the job had one of these")                           \
    F(RECORD(count_range), node_count, "Allocated")                                   \
    F(RECORD(count_range), cpu_count, "Allocated")                                    \
    F(RECORD(count_range), time_limit_minutes, "As last set")                         \
    F(TEXTS, states, "As in a row")                                                   \
    F(INT, since_ms, "0 for the beginning of time")                                   \
    F(INT, until_ms, "0 for the present, on the head's clock")                        \
    F(BOOL, at_present, "The period begins at the present, whatever `since_ms` says") \
    F(BOOL, every_attempt, "Of a requeued job; else the last that matches")
RECORD_TYPE(history_filter, HISTORY_FILTER_FIELDS);

#define HISTORY_QUERY_FIELDS(F)                                                            \
    F(RECORD(history_filter), filter, "Which jobs")                                        \
    F(BOOL, for_totals, "They are to be added up, so PrivateData=usage hides others' too") \
    F(TEXTS, fields, "Paths in a row, such as job.request.name; if empty, all but its three private fields")
RECORD_TYPE(history_query, HISTORY_QUERY_FIELDS);

// One attempt of a job, or a range of an array's tasks that have never started.
#define HISTORY_ROW_FIELDS(F)                                                                            \
    F(RECORD(job), job, "As stored; but a filter by task narrows array.tasks")                           \
    F(TEXT, state, "As history_state gives it")                                                          \
    F(TEXT, reason, "Why it waits; None if it does not")                                                 \
    F(INT, priority, "Now if it waits, else at its start")                                               \
    F(INT, qos_id, "Of its QOS; 0 if that no longer exists")                                             \
    F(TEXT, node_list, "A host list")                                                                    \
    F(RECORDS(amount), requested, "Trackable resources: the least that it needs, by today's slurm.conf") \
    F(RECORDS(amount), allocated, "Those that it was given")                                             \
    F(BOOL, has_partition_limit, "It has not run, and its time limit is just its partition's MaxTime")   \
    F(RECORDS(step), steps, "The batch script, and then by number")                                      \
    F(BOOL, continues, "The next row has the same job, and more of its steps")                           \
    F(TEXT, command_line, "That submitted it. Private: for its owner and administrators")                \
    F(BYTES, script, "Private; kept while the job is in the queue, or as AccountingStoreFlags says")     \
    F(TEXTS, environment, "Likewise")
RECORD_TYPE(history_row, HISTORY_ROW_FIELDS);

// Its pages are one view of the database. Some may be empty.
#define HISTORY_LISTING_FIELDS(F)                       \
    F(TEXT, cluster, "ClusterName")                     \
    F(INT, time_ms, "Of the view, on the head's clock") \
    F(RECORDS(history_row), rows, "By job or array, then by task, then by attempt")
RECORD_TYPE(history_listing, HISTORY_LISTING_FIELDS);

#define STATE_REQUEUED "REQUEUED"

// The name of the job's state; or, for an attempt that has been followed by another, of how it ended.
const char *history_state(const job_t *job);

// What was named or filled in, else what a Slurm database that nobody has set up would record.
const char *history_account(const job_t *job);
const char *history_qos(const job_t *job);
// The one in which it ran, or those that it asked for.
const char *history_partition(const job_t *job);
const char *history_reservation(const job_t *job);
// Slurm's word for the pass that started it; NULL if none did.
const char *history_flag(const job_t *job);

// When nothing but resources kept it waiting, or its --begin while it waits for that; else 0.
int64_t history_eligible_time_ms(const job_t *job);
