#include "cli/web/follower.h"

#include <poll.h>

#include "common/bus/subscription.h"
#include "common/host/clock.h"
#include "common/host/log.h"

enum { TICK_MS = 500 };

typedef struct {
    monitor_t *monitor;
    subscription_t *subscription;
    replay_request_t place; // of the view; FROM_SNAPSHOT until it has a whole one
    mirror_t arriving;      // a snapshot's jobs, until its end
    int64_t ticked_at_ms;
} follower_t;

static void report(follower_t *follower, const char *trouble) {
    AUTO_CHANGE *view = monitor_change(follower->monitor);
    if (trouble && !text_equal(trouble, view->trouble)) {
        log_warning("out of touch: %s", trouble);
    } else if (!trouble && view->trouble) {
        log_info("in touch with the cluster %s", view->survey.info.name);
    }
    view_set_trouble(view, trouble, clock_steady_ms());
}

static void tick(follower_t *follower) {
    AUTO_RECORD(problem) problem = {0};
    if (!subscription_is_in_touch(follower->subscription)) {
        report(follower, "the controller is not heard");
    } else if (follower->place.after == FROM_SNAPSHOT) {
        report(follower, "its jobs are still being read");
    } else {
        report(follower, monitor_catch_up_on_layout(follower->monitor, &problem) ? NULL : problem_cause(&problem));
    }
    follower->ticked_at_ms = clock_steady_ms();
}

static bool take_from_snapshot(follower_t *follower, const event_t *event, char **error) {
    if (text_equal(event->header.topic, SNAPSHOT_END_TOPIC)) {
        text_set(&follower->place.stream, event->header.stream);
        follower->place.after = event->header.sequence;
        AUTO_CHANGE *view = monitor_change(follower->monitor);
        view_start_over(view, &follower->arriving, event->header.stream, event->header.sequence);
    } else if (text_equal(event->header.topic, "job" SNAPSHOT_SUFFIX)) {
        AUTO_RECORD(job) job = {0};
        if (!record_unpack(job_type(), event->body, &job, error)) {
            return false;
        }
        mirror_put(&follower->arriving, &job);
    }
    return true;
}

static bool take_change(follower_t *follower, const event_t *event, char **error) {
    follower->place.after = event->header.sequence;
    AUTO_CHANGE *view = monitor_change(follower->monitor);
    return view_apply(view, event, clock_steady_ms(), error);
}

static void take(follower_t *follower, const event_t *event) {
    AUTO_FREE char *error = NULL;
    if (!(follower->place.after == FROM_SNAPSHOT ? take_from_snapshot : take_change)(follower, event, &error)) {
        log_error("cannot read an event %s: %s", event->header.topic, error);
    }
}

static void note_quiet(follower_t *follower) {
    if (follower->place.after != FROM_SNAPSHOT) {
        follower->place.after = subscription_place(follower->subscription)->after;
        AUTO_CHANGE *view = monitor_change(follower->monitor);
        view_pass_over(view, follower->place.after);
    }
}

static bool check_view_holds(follower_t *follower, problem_t *problem) {
    AUTO_CHANGE *view = monitor_change(follower->monitor);
    return !view->needs_snapshot || follower->place.after == FROM_SNAPSHOT ||
           refuse_with_detail(problem, PROBLEM_EVENTS_GONE, "PrivateData has changed");
}

static void follow_until_failure(follower_t *follower, problem_t *problem) {
    AUTO_RECORD(event) event = {0};
    while (check_view_holds(follower, problem)) {
        bool was_in_snapshot = follower->place.after == FROM_SNAPSHOT;
        if (subscription_next_within(follower->subscription, TICK_MS, &event, problem)) {
            take(follower, &event);
        } else if (problem_is_set(problem)) {
            return;
        } else {
            note_quiet(follower);
        }
        bool snapshot_is_in = was_in_snapshot && follower->place.after != FROM_SNAPSHOT;
        if (snapshot_is_in || clock_steady_ms() - follower->ticked_at_ms >= TICK_MS) {
            tick(follower);
        }
    }
}

// After a stop it resumes where it was, so that the counts of starts and ends miss nothing.
void follow_for_ever(monitor_t *monitor, client_t *client) {
    follower_t follower = {
        .monitor = monitor,
        .ticked_at_ms = clock_steady_ms(),
        .place = {.after = FROM_SNAPSHOT, .topics = text_split("job. node. partition. reservation.", " ")},
    };
    while (true) {
        AUTO_RECORD(problem) problem = {0};
        follower.subscription = subscription_resume(client, &follower.place);
        follow_until_failure(&follower, &problem);
        subscription_destroy(&follower.subscription);
        mirror_clear(&follower.arriving);
        report(&follower, problem_cause(&problem));
        if (problem.code == PROBLEM_EVENTS_GONE) {
            follower.place.after = FROM_SNAPSHOT;
            free(TAKE(follower.place.stream));
        }
        poll(NULL, 0, TICK_MS);
    }
}
