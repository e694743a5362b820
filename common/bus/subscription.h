// The event stream, in order and without gaps: what publishing loses is fetched by replay.
#pragma once

#include "common/bus/client.h"
#include "common/bus/cursor.h"

typedef struct subscription subscription_t;

// Events with numbers above `after`, or FROM_NOW, whose topic begins with one of `topics` (a growing array; all if it
// is empty). The client must outlive the subscription.
subscription_t *subscription_new(client_t *client, char *const *topics, int64_t after);
void subscription_destroy(subscription_t **subscription);

// Replaces `event` with the next one, waiting across restarts of any daemon. Fails if the cluster has been stopped
// (no_cluster), or the missing events cannot be had (events_gone).
bool subscription_next(subscription_t *subscription, event_t *event, problem_t *problem);
