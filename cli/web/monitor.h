// The view, kept up to date by one thread and read by many. It is all that the threads share.
#pragma once

#include "cli/watch/reach.h"
#include "cli/web/model/view.h"

typedef struct monitor monitor_t;

// It lasts as long as the program. A cluster on this host need not be running yet.
monitor_t *monitor_new(const reach_t *reach, bool full_view, char **error);

// A further client of the same cluster, with the same rights.
client_t *monitor_connect(const monitor_t *monitor, char **error);

// `AUTO_VIEW *view = monitor_look(monitor);` locks the view until the end of the scope. If its survey is out of date,
// the controller is asked first; so a monitor that nobody looks at makes no requests.
#define AUTO_VIEW AUTO(monitor_release) const view_t
const view_t *monitor_look(monitor_t *monitor);
void monitor_release(const view_t **view);

// Returns when the view's revision is not `revision`, or the time is up.
void monitor_await_change(monitor_t *monitor, int64_t revision, int64_t timeout_ms);

// As client_call, one at a time, and failing at once while the cluster is lost. The view must not be locked.
bool monitor_ask(monitor_t *monitor, const verb_t *verb, const void *request, void *reply, problem_t *problem);

// For the thread that follows the cluster: `AUTO_CHANGE *view = monitor_change(monitor);`
#define AUTO_CHANGE AUTO(monitor_commit) view_t
view_t *monitor_change(monitor_t *monitor);
void monitor_commit(view_t **view);

// Surveys the cluster if an event has changed its nodes or partitions. The view must not be locked.
bool monitor_catch_up_on_layout(monitor_t *monitor, problem_t *problem);
