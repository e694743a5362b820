// One mail about a job, with the subject and the variables that Slurm gives MailProg.
#pragma once

#include "common/protocol/job.h"

// Its name in --mail-type, and its words in the subject.
#define OCCASIONS(E)                                               \
    E(MAIL_BEGIN, "BEGIN", "Began")                                \
    E(MAIL_END, "END", "Ended")                                    \
    E(MAIL_FAIL, "FAIL", "Failed")                                 \
    E(MAIL_REQUEUE, "REQUEUE", "Requeued")                         \
    E(MAIL_INVALID_DEPEND, "INVALID_DEPEND", "Invalid dependency") \
    E(MAIL_TIME_50, "TIME_LIMIT_50", "Reached 50% of time limit")  \
    E(MAIL_TIME_80, "TIME_LIMIT_80", "Reached 80% of time limit")  \
    E(MAIL_TIME_90, "TIME_LIMIT_90", "Reached 90% of time limit")  \
    E(MAIL_TIME_100, "TIME_LIMIT", "Reached time limit")
ENUMERATION(occasion, OCCASIONS);

#define MAIL_FIELDS(F)                                        \
    F(INT, job_id, "For the log")                             \
    F(TEXT, recipients, "As the user gave them, with commas") \
    F(TEXT, subject, "One line, without control characters")  \
    F(TEXTS, variables, "NAME=VALUE, likewise")
RECORD_TYPE(mail, MAIL_FIELDS);

// How the tasks of an array have ended so far.
#define ARRAY_OUTCOME_FIELDS(F)                         \
    F(TEXTS, states, "Each that one of them ended in")  \
    F(BOOL, failed, "One of those counts as a failure") \
    F(INT, least_exit_code, "Of any")                   \
    F(INT, greatest_exit_code, "Likewise")
RECORD_TYPE(array_outcome, ARRAY_OUTCOME_FIELDS);

mail_t letter_about_job(const job_t *job, occasion_t occasion, int64_t run_time_ms);
// `job` is any record of the array.
mail_t letter_about_array(const job_t *job, occasion_t occasion, const array_outcome_t *outcome);

// The argument for MailProg: each name gets `domain` unless it has one. NULL, with an error, if one is not a plain
// address, since mail programs take others for options, files and commands.
char *letter_addresses(const mail_t *mail, const char *domain, char **error);
