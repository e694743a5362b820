// The event stream, in order and without gaps: what publishing loses or withholds is fetched by replay. Events that
// PrivateData hides from the client are passed over.
#pragma once

#include "common/bus/client.h"
#include "common/bus/cursor.h"

typedef struct subscription subscription_t;

#define AUTO_SUBSCRIPTION AUTO(subscription_destroy) subscription_t

// Events whose topic begins with one of `topics` (a growing array; all if it is empty). `after` is the number of the
// last that is not wanted, or FROM_NOW, or FROM_SNAPSHOT: then a snapshot's events (see common/protocol/event.h) come
// first, and all that follow it after them. The client must outlive the subscription.
subscription_t *subscription_new(client_t *client, char *const *topics, int64_t after);
// The same from a place that was saved, which fails with events_gone if the cluster now has another stream.
subscription_t *subscription_resume(client_t *client, const replay_request_t *place);
// The place at which the stream stands. Whatever is asked of the cluster afterwards, a subscription that is resumed
// from there misses no later change to it.
bool subscription_find_present(client_t *client, const char *topic, replay_request_t *place, problem_t *problem);
void subscription_destroy(subscription_t **subscription);

// Replaces `event` with the next one, waiting across restarts of any daemon. Fails if the cluster has been stopped
// (no_cluster), or the missing events cannot be had (events_gone). It is then over, and a new one may be made.
bool subscription_next(subscription_t *subscription, event_t *event, problem_t *problem);

// The same, but after `timeout_ms` it returns false with no problem set. A request that it has made of a controller
// that is missing can hold it up for the client's timeout.
bool subscription_next_within(subscription_t *subscription, int64_t timeout_ms, event_t *event, problem_t *problem);

// Whether the controller has been heard within the time of a few heartbeats. Ask when no event is waiting.
bool subscription_is_in_touch(const subscription_t *subscription);

// From where to resume, if no event was waiting when last asked. It moves on past events that are not wanted.
const replay_request_t *subscription_place(const subscription_t *subscription);
