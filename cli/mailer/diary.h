// Which mail is due, from the jobs' events and the time. It touches no file or clock.
#pragma once

#include "cli/mailer/letter.h"
#include "common/protocol/event.h"

#define WATCHED_JOB_FIELDS(F)                                                     \
    F(RECORD(job), job, "As its latest event had it")                             \
    F(INT, told, "A bit for each occasion of this attempt that has had its mail") \
    F(INT, due_ms, "When the next warning about its time limit is; 0 if there is none")
RECORD_TYPE(watched_job, WATCHED_JOB_FIELDS);

#define WATCHED_ARRAY_FIELDS(F)                                   \
    F(INT, id, "The array's")                                     \
    F(INT, told, "A bit for each occasion that has had its mail") \
    F(TEXT, unfinished, "Indices of tasks")                       \
    F(RECORD(array_outcome), outcome, "Of the others")
RECORD_TYPE(watched_array, WATCHED_ARRAY_FIELDS);

// All that a mailer must remember across a restart.
#define DIARY_FIELDS(F)                                                               \
    F(RECORD(replay_request), place, "In the event stream")                           \
    F(RECORDS(watched_job), jobs, "Whose later mail depends on their earlier events") \
    F(RECORDS(watched_array), arrays, "Unfinished ones that get one mail for all of their tasks")
RECORD_TYPE(diary, DIARY_FIELDS);

// These two append to a growing array of mail.
void diary_note_event(diary_t *diary, topic_t topic, const job_t *job, int64_t time_ms, mail_t **mails);
void diary_note_time(diary_t *diary, int64_t now_ms, mail_t **mails);
