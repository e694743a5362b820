// What the controller has done since it started or was told to count anew. None of it is stored.
#pragma once

#include "common/record/record.h"

#define CYCLE_TALLY_FIELDS(F)                                    \
    F(INT, count, "Passes over the queue")                       \
    F(INT, tried, "How often they looked for a place for a job") \
    F(INT, total_us, "The time that they took")                  \
    F(INT, last_us, "That of the latest")                        \
    F(INT, max_us, "That of the longest")                        \
    F(INT, last_time_ms, "When the latest was")
RECORD_TYPE(cycle_tally, CYCLE_TALLY_FIELDS);

#define JOB_TALLY_FIELDS(F)                                                                  \
    F(INT, submitted, "Here and below, each task of an array counts")                        \
    F(INT, started, "Attempts")                                                              \
    F(INT, backfilled, "Of those, the ones that went ahead of a job with a higher priority") \
    F(INT, completed, "With exit status 0")                                                  \
    F(INT, cancelled, "Waiting or running")                                                  \
    F(INT, failed, "Ended in any other way")
RECORD_TYPE(job_tally, JOB_TALLY_FIELDS);

#define REQUEST_TALLY_FIELDS(F)                  \
    F(TEXT, name, "Of the verb, or of the user") \
    F(INT, uid, "The user's; -1 for monitors")   \
    F(INT, count, "Refused ones too")            \
    F(INT, total_us, "Spent on them, less the wait for the disk")
RECORD_TYPE(request_tally, REQUEST_TALLY_FIELDS);

#define STATISTICS_FIELDS(F)                                            \
    F(INT, since_ms, "When the counting began")                         \
    F(INT, time_ms, "Now")                                              \
    F(INT, pending_jobs, "Now")                                         \
    F(INT, running_jobs, "Now")                                         \
    F(INT, last_event, "The stream's latest number")                    \
    F(RECORD(job_tally), jobs, "By what happened to them")              \
    F(RECORD(cycle_tally), cycles, "The scheduler's")                   \
    F(RECORDS(request_tally), by_verb, "Requests, and agents' notices") \
    F(RECORDS(request_tally), by_user, "The same. Under PrivateData=jobs or users, only the asker's")
RECORD_TYPE(statistics, STATISTICS_FIELDS);
