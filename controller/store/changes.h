// Writes that wait to be committed together. Each function copies what it is given. Zeroed, a changes_t is empty.
#pragma once

#include "common/protocol/problem.h"
#include "controller/state/world.h"

typedef struct {
    struct change *list;
    struct {
        char *key;
        ptrdiff_t value;
    } * latest; // the places in `list` of the writes that a later one replaces, by their row
} changes_t;

void changes_clear(changes_t *changes);

// `packed` is the job's record, which the caller has packed for its event.
void changes_save_job(changes_t *changes, const job_t *job, bytes_t packed);
// Makes what store_read_jobs has given for `id` as it will be once these are committed.
void changes_amend_jobs(const changes_t *changes, int64_t id, job_t **jobs);
void changes_save_attempt(changes_t *changes, const job_t *job);
void changes_retire_job(changes_t *changes, int64_t job_id);
// Likewise packed.
void changes_save_step(changes_t *changes, const step_t *step, bytes_t packed);
// Deletes up to JOBS_PURGED_AT_ONCE jobs that have left the queue, with all that is kept of them.
void changes_purge_jobs(changes_t *changes, int64_t ended_before_ms);

void changes_save_contents(changes_t *changes, int64_t family_id, bytes_t script, const job_context_t *context);
void changes_drop_contents(changes_t *changes, int64_t family_id, kept_contents_t kept);

void changes_save_node(changes_t *changes, const node_t *node);
void changes_delete_node(changes_t *changes, const char *name);
void changes_save_partition(changes_t *changes, const partition_story_t *story);
void changes_save_reservation(changes_t *changes, const reservation_t *reservation, bool deleted);
// Removes the part if that is NULL.
void changes_save_accounts(changes_t *changes, const char *key, const account_story_t *part);

void changes_save_event(changes_t *changes, const event_header_t *header, bytes_t body);
void changes_drop_events(changes_t *changes, int64_t through);

// The answer to a request that changed something, for a client that asks again.
#define KEPT_ANSWER_FIELDS(F)                               \
    F(TEXT, key, "The sender and the request's key")        \
    F(INT, expiry_ms, "When nobody can be asking any more") \
    F(RECORD(problem), problem, "If it was refused")        \
    F(BYTES, body, "Otherwise")                             \
    F(INT, life_ms, "How long it was to be kept, which a new controller counts afresh")
RECORD_TYPE(kept_answer, KEPT_ANSWER_FIELDS);

void changes_save_answer(changes_t *changes, const kept_answer_t *answer);
void changes_drop_expired_answers(changes_t *changes, int64_t now_ms);
