// Where requests are taken. A request that can change something is carried out once however often it comes, and never
// after its client has given up; a listing's later pages wait here until they are asked for.
#pragma once

#include "common/bus/allowance.h"
#include "controller/daemon/batch.h"
#include "controller/daemon/waiting_room.h"
#include "controller/requests/core.h"

// A search for answers that have expired, from the last to the first.
typedef struct {
    ptrdiff_t left;
    int64_t dropped_through_ms; // no stored answer that stays expires by then
    bool has_dropped_stored;
} answer_sweep_t;

// Zeroed, it is empty.
typedef struct {
    struct filed_answer *answers; // by sender and key
    int64_t parked_bytes;
    struct parked_share *shares; // of those bytes, by sender
    allowances_t allowances;     // of the controller's time
    waiting_room_t waiting_room;
    struct long_task *long_tasks; // answers that are unfinished, oldest first
    answer_sweep_t sweep;
} desk_t;

// Forgets everything, and takes the answers that the store has.
void desk_start(desk_t *desk, kept_answer_t *answers);
void desk_clear(desk_t *desk);

// Adds the reply to `batch`, unless the request has expired or waits for news.
void desk_take_request(desk_t *desk, core_t *core, batch_t *batch, const message_t *request, int64_t now_ms);

// Works a little more on one of the unfinished answers, and on the sweep. False if there is neither.
bool desk_continue(desk_t *desk, core_t *core, batch_t *batch, int64_t now_ms);

// Takes up again the requests that wait for what is in `*changed`, which is emptied however it grows meanwhile; and,
// with `looks_at_clock`, those that have waited long enough.
void desk_review_waiting(desk_t *desk, core_t *core, batch_t *batch, awaited_t **changed, bool looks_at_clock,
                         int64_t now_ms);

// Adds to `batch` what should be sent in place of `reply`, whose commit failed. The desk must have been started anew.
void desk_retract(desk_t *desk, batch_t *batch, const envelope_t *reply, const char *cause, int64_t now_ms);

// Begins a sweep, unless one is under way.
void desk_forget_expired(desk_t *desk, int64_t now_ms);

// What a request is filed under, so that one user's key never finds another's answer. NULL if it has no key.
char *desk_key_of(const envelope_t *envelope);
void desk_refuse_lost_page(batch_t *batch, const envelope_t *request);
