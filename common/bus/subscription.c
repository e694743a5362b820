#include "common/bus/subscription.h"

#include <string.h>
#include <zmq.h>

#include "common/bus/message.h"
#include "common/host/clock.h"

// Nothing says when the broker has acted on a subscription, and until then it drops events without a trace. So each
// new connection is followed by replays at these intervals; after them, the heartbeat is near. A lost connection is
// too, as only a reply can tell a monitor that its key has been revoked.
static const int64_t recheck_delays_ms[] = {10, 50, 400};

enum { MARKER_CHECK_MS = 250, LONGEST_SILENCE_MS = 3 * HEARTBEAT_INTERVAL_MS };

struct subscription {
    client_t *client;
    cursor_t cursor;
    problem_t failure; // once set, the subscription is over
    void *zmq;
    void *socket;
    void *monitor;
    size_t rechecks_done;
    int64_t last_recheck_ms;
    int64_t last_heard_ms;
};

static void subscribe(void *socket, const char *beginning) {
    zmq_setsockopt(socket, ZMQ_SUBSCRIBE, beginning, strlen(beginning));
}

static bool open_socket(subscription_t *subscription) {
    subscription->zmq = memory_check(zmq_ctx_new());
    subscription->socket = bus_socket_new(subscription->zmq, ZMQ_SUB);
    subscription->monitor = socket_monitor_new(subscription->zmq, subscription->socket,
                                               ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
    subscribe(subscription->socket, cursor_needed_topics(&subscription->cursor));
    subscribe(subscription->socket, HEARTBEAT_TOPIC);
    return client_connect_subscriber(subscription->client, subscription->socket, &subscription->failure);
}

static bool fetch_snapshot(subscription_t *subscription) {
    snapshot_request_t request = {subscription->cursor.place.topics};
    AUTO_RECORD(snapshot_reply) snapshot = {0};
    bool fetched = client_event_snapshot(subscription->client, &request, &snapshot, &subscription->failure);
    if (fetched) {
        cursor_add_snapshot(&subscription->cursor, &snapshot);
    }
    return fetched;
}

static bool fetch_replay(subscription_t *subscription) {
    AUTO_RECORD(replay_reply) reply = {0};
    bool fetched =
        client_event_replay(subscription->client, &subscription->cursor.place, &reply, &subscription->failure);
    if (fetched) {
        cursor_add_replayed(&subscription->cursor, &reply);
    }
    return fetched;
}

// A daemon that is missing is no failure: the cursor stays behind.
static void catch_up(subscription_t *subscription) {
    problem_t *problem = &subscription->failure;
    if ((subscription->cursor.place.after == FROM_SNAPSHOT ? fetch_snapshot : fetch_replay)(subscription)) {
        subscription->last_heard_ms = clock_steady_ms();
    } else if (problem->code == PROBLEM_UNREACHABLE || problem->code == PROBLEM_TIMED_OUT) {
        problem_clear(problem);
        zmq_poll(NULL, 0, MARKER_CHECK_MS);
    }
}

subscription_t *subscription_resume(client_t *client, const replay_request_t *place) {
    subscription_t *subscription = NEW(subscription_t);
    subscription->client = client;
    subscription->cursor = cursor_new(place->topics, place->after);
    subscription->cursor.place.stream = text_copy(place->stream);
    subscription->rechecks_done = COUNT_OF(recheck_delays_ms);
    if (open_socket(subscription) && place->after == FROM_NOW) {
        catch_up(subscription);
    }
    return subscription;
}

subscription_t *subscription_new(client_t *client, char *const *topics, int64_t after) {
    return subscription_resume(client, &(replay_request_t){.after = after, .topics = (char **)topics});
}

bool subscription_find_present(client_t *client, const char *topic, replay_request_t *place, problem_t *problem) {
    AUTO_RECORD(replay_reply) standing = {0};
    if (!client_event_replay(client, &(replay_request_t){.after = FROM_NOW}, &standing, problem)) {
        return false;
    }
    *place = (replay_request_t){.stream = TAKE(standing.stream), .after = standing.latest};
    arrput(place->topics, text_copy(topic));
    return true;
}

void subscription_destroy(subscription_t **subscription) {
    subscription_t *closing = TAKE(*subscription);
    if (!closing) {
        return;
    }
    if (closing->zmq) {
        zmq_socket_monitor(closing->socket, NULL, 0);
        zmq_close(closing->monitor);
        zmq_close(closing->socket);
        zmq_ctx_term(closing->zmq);
    }
    cursor_clear(&closing->cursor);
    problem_clear(&closing->failure);
    free(closing);
}

// False if no message is waiting. One that cannot be read counts as lost.
static bool receive(subscription_t *subscription) {
    AUTO(frames_free) bytes_t *frames = frames_receive(subscription->socket);
    AUTO_RECORD(event) event = {0};
    AUTO_FREE char *error = NULL;
    if (arrlen(frames) == 3 && record_unpack(event_header_type(), frames[1], &event.header, &error)) {
        event.body = TAKE(frames[2]);
        cursor_add_published(&subscription->cursor, &event);
        subscription->last_heard_ms = clock_steady_ms();
    }
    return frames != NULL;
}

static int64_t time_to_recheck_ms(const subscription_t *subscription) {
    if (subscription->rechecks_done == COUNT_OF(recheck_delays_ms)) {
        return INT64_MAX;
    }
    return MAX(0, subscription->last_recheck_ms + recheck_delays_ms[subscription->rechecks_done] - clock_steady_ms());
}

static void recheck(subscription_t *subscription, size_t rechecks_done) {
    subscription->cursor.behind = true;
    subscription->rechecks_done = rechecks_done;
    subscription->last_recheck_ms = clock_steady_ms();
}

static void wait_for_news(subscription_t *subscription, int64_t timeout_ms) {
    zmq_pollitem_t items[] = {{.socket = subscription->socket, .events = ZMQ_POLLIN},
                              {.socket = subscription->monitor, .events = ZMQ_POLLIN}};
    timeout_ms = MIN(timeout_ms, time_to_recheck_ms(subscription));
    bool silent = zmq_poll(items, COUNT_OF(items), MIN(timeout_ms, MARKER_CHECK_MS)) == 0;
    if (socket_monitor_receive(subscription->monitor)) {
        recheck(subscription, 0);
    } else if (time_to_recheck_ms(subscription) == 0) {
        recheck(subscription, subscription->rechecks_done + 1);
    } else if (silent && !client_cluster_is_up(subscription->client)) {
        subscription->cursor.behind = true; // the replay will fail, and say why
    }
}

bool subscription_next_within(subscription_t *subscription, int64_t timeout_ms, event_t *event, problem_t *problem) {
    int64_t start_ms = clock_steady_ms();
    for (bool time_is_up = false; !problem_is_set(&subscription->failure);) {
        if (cursor_take(&subscription->cursor, event)) {
            return true;
        }
        if (!subscription->cursor.behind && receive(subscription)) {
            continue;
        }
        if (time_is_up) {
            return false;
        }
        if (subscription->cursor.behind) {
            catch_up(subscription);
        } else {
            wait_for_news(subscription, MAX(0, timeout_ms - (clock_steady_ms() - start_ms)));
        }
        time_is_up = clock_steady_ms() - start_ms >= timeout_ms;
    }
    record_assign(problem_type(), problem, &subscription->failure);
    return false;
}

bool subscription_next(subscription_t *subscription, event_t *event, problem_t *problem) {
    return subscription_next_within(subscription, INT64_MAX, event, problem);
}

bool subscription_is_in_touch(const subscription_t *subscription) {
    return subscription->last_heard_ms && clock_steady_ms() - subscription->last_heard_ms < LONGEST_SILENCE_MS;
}

const replay_request_t *subscription_place(const subscription_t *subscription) {
    return &subscription->cursor.place;
}
