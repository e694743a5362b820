// A subscriber's place in the event stream. It is told of all that is published or replayed to the subscriber, and
// gives out each wanted event once, in order. It touches no socket.
#pragma once

#include "common/protocol/event.h"

enum { FROM_NOW = -1, FROM_SNAPSHOT = -2 };

typedef struct {
    replay_request_t place; // no wanted event up to `after` is still to come; also the request that fills a gap
    bool behind;            // an event may be missing that only a replay will bring
    int64_t uid;            // these two say which restricted events a replay would bring
    bool sees_others;
    event_t *ready; // a growing array, of which the first `taken` have been given out
    size_t taken;
} cursor_t;

// It starts behind. `topics` and `after` are as for subscription_new.
cursor_t cursor_new(char *const *topics, int64_t after);
void cursor_clear(cursor_t *cursor);

// These take what they want of their records. Word from another stream leaves the cursor behind, and the controller
// refuses the replay.
void cursor_add_published(cursor_t *cursor, event_t *event);
void cursor_add_replayed(cursor_t *cursor, replay_reply_t *reply);
void cursor_add_snapshot(cursor_t *cursor, snapshot_reply_t *snapshot);

// The beginning of the topics that it must be told of, besides the heartbeat. `previous` speaks of one topic only, so
// a cursor that wants several must see the others go by, or it could not tell them from a loss.
const char *cursor_needed_topics(const cursor_t *cursor);

// Replaces `event` with the next one, if that is here.
bool cursor_take(cursor_t *cursor, event_t *event);
