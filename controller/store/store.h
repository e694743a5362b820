// The controller's database: the queue, the history and the events, in one SQLite file.
#pragma once

#include "common/protocol/problem.h"
#include "controller/state/cluster.h"
#include "controller/store/changes.h"

typedef struct store store_t;

// Opens or creates DIR/state/jitney.db.
store_t *store_open(const char *dir, char **error);
void store_close(store_t **store);

// Writes all of the changes to the disk, or none. It may run on another thread beside the readers below, which see a
// commit once it is whole.
bool store_commit(store_t *store, const changes_t *changes, char **error);

// Commits a write that means nothing. It must not run beside store_commit.
bool store_can_write(store_t *store);

// All that a controller starts from.
#define RECOVERY_FIELDS(F)                                          \
    F(RECORD(snapshot), snapshot, "For the core")                   \
    F(TEXT, stream, "The events' stream")                           \
    F(RECORDS(topic_mark), marks, "The latest event of each topic") \
    F(RECORDS(kept_answer), answers, "Some may have expired")
RECORD_TYPE(recovery, RECOVERY_FIELDS);

bool store_recover(store_t *store, recovery_t *recovery, char **error);

// The reads between these two share one transaction, which spares each its locks and its first pages.
void store_begin_reading(store_t *store);
void store_end_reading(store_t *store);

// `context` may be NULL.
bool store_read_contents(store_t *store, int64_t family_id, bytes_t *script, job_context_t *context, char **error);

// Appends the records that have this id or this array id to a growing array.
bool store_read_jobs(store_t *store, int64_t id, job_t **jobs, char **error);

bool store_read_events(store_t *store, const replay_request_t *request, replay_reply_t *reply, problem_t *problem);

// Finds the end of the run of oldest events whose numbers are at most `last`, or whose times are before `before_ms`: 0
// if there are none, and never more than MAX_EVENTS_DROPPED_AT_ONCE along.
bool store_find_old_events(store_t *store, int64_t last, int64_t before_ms, int64_t *through, char **error);
