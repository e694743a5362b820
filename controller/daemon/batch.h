// What one commit covers: the writes, and the messages that may leave once those are on the disk.
#pragma once

#include "common/bus/message.h"
#include "controller/store/store.h"

typedef struct {
    message_t message;
    order_t *order;    // if set, the body is made from this and...
    int64_t family_id; // ...this family's script and context, so that a waiting launch holds neither
} letter_t;

// Zeroed, it is empty.
typedef struct {
    changes_t changes;
    letter_t *letters;
} batch_t;

bool batch_is_empty(const batch_t *batch);
void batch_clear(batch_t *batch);

// Takes what `header` and `body` hold.
void batch_add_event(batch_t *batch, event_header_t *header, bytes_t *body);
// The reply that `request` asks for: a refusal if `problem` is set, else `body` as one page of several if `more`.
void batch_add_reply(batch_t *batch, const envelope_t *request, const problem_t *problem, bytes_t body, bool more);
void batch_add_order(batch_t *batch, const char *node, const order_t *order, int64_t family_id);

// Fills in the body of a launch. The batch that covers it must have been committed.
void letter_finish(letter_t *letter, store_t *store);
