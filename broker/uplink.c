#include "broker/uplink.h"

#include <inttypes.h>
#include <zmq.h>

#include "broker/backlog.h"
#include "broker/instant.h"
#include "common/bus/dial.h"
#include "common/bus/message.h"
#include "common/bus/socket_watch.h"
#include "common/host/cluster_dir.h"
#include "common/host/log.h"
#include "common/host/random.h"
#include "common/limits.h"

enum { FAREWELL_MS = 500 }; // for an agent's last report to leave

struct uplink {
    const char *dir;
    head_address_t head;
    const credential_t *own;
    router_t *router;
    char *routing_id; // the same for every connection, so that the head drops what a former one still delivers
    uv_timer_t beat;
    void *zmq; // its own, since looking up a name blocks a context's thread
    backlog_t *backlog;
    void *socket;
    void *monitor;
    socket_watch_t *socket_watch;
    socket_watch_t *monitor_watch;
    int state;             // as in dial_state_after
    bool awaits_head;      // it has dialled or sent since it last heard anything
    int64_t unanswered_ms; // and for so long
    char *logged_trouble;
    bool wants_events;
    bool needs_clock; // a request has passed, whose deadline rests on the head's time in the last beat
};

delivery_t uplink_send(uplink_t *uplink, const envelope_t *envelope, bytes_t body, size_t most_backlog_bytes) {
    uplink->awaits_head = true;
    uplink->needs_clock |= envelope->kind == MESSAGE_REQUEST;
    return backlog_send(uplink->backlog, uplink->socket, NULL, envelope, body, most_backlog_bytes);
}

static void send_beat(uplink_t *uplink) {
    uplink->needs_clock = false;
    AUTO(bytes_free) bytes_t need = record_pack(link_need_type(), &(link_need_t){.no_events = !uplink->wants_events});
    uplink_send(uplink, &(envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_LINK_BEAT}, need, MAX_DAEMON_BACKLOG_BYTES);
}

void uplink_want_events(uplink_t *uplink, bool wanted) {
    bool is_news = wanted && !uplink->wants_events;
    uplink->wants_events = wanted;
    if (is_news && uplink->state == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
        send_beat(uplink);
    }
}

static void log_any_change(uplink_t *uplink) {
    const char *trouble = router_head_trouble(uplink->router)->detail;
    if (text_equal(trouble, uplink->logged_trouble)) {
        return;
    }
    text_set(&uplink->logged_trouble, trouble);
    if (trouble) {
        log_warning("%s", trouble);
    } else {
        log_info("linked to the head at %s:%" PRId64, uplink->head.host, uplink->head.port);
    }
}

static void lose_head(uplink_t *uplink) {
    AUTO_RECORD(problem) trouble = {0};
    dial_explain(&uplink->head, uplink->state, &trouble);
    router_lose_head(uplink->router, &trouble);
}

static bool on_message(void *context) {
    uplink_t *uplink = context;
    AUTO(frames_free) bytes_t *frames = frames_receive(uplink->socket);
    if (!frames) {
        return false;
    }
    uplink->awaits_head = false;
    uplink->unanswered_ms = 0;
    router_take_from_head(uplink->router, frames, instant_now());
    log_any_change(uplink);
    return true;
}

static bool on_connection_event(void *context) {
    uplink_t *uplink = context;
    int event = socket_monitor_receive(uplink->monitor);
    if (!event) {
        return false;
    }
    uplink->state = dial_state_after(uplink->state, event);
    uplink->awaits_head = true;
    if (uplink->state == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
        uplink->unanswered_ms = 0;
        send_beat(uplink);
    } else {
        lose_head(uplink);
        log_any_change(uplink);
    }
    return true;
}

static void dial(uplink_t *uplink) {
    uplink->state = 0;
    uplink->awaits_head = true;
    uplink->unanswered_ms = 0;
    uplink->socket = bus_socket_new(uplink->zmq, ZMQ_DEALER);
    uplink->monitor = socket_monitor_new(uplink->zmq, uplink->socket, DIAL_EVENTS);
    uplink->socket_watch = socket_watch_new(uplink->beat.loop, uplink->socket, on_message, uplink);
    uplink->monitor_watch = socket_watch_new(uplink->beat.loop, uplink->monitor, on_connection_event, uplink);
    bus_socket_set(uplink->socket, ZMQ_SNDHWM, 0);
    bus_socket_set_text(uplink->socket, ZMQ_ROUTING_ID, uplink->routing_id);
    dial_head(uplink->socket, &uplink->head, 0, uplink->own);
}

static void hang_up(uplink_t *uplink) {
    socket_watch_destroy(&uplink->socket_watch);
    socket_watch_destroy(&uplink->monitor_watch);
    zmq_socket_monitor(uplink->socket, NULL, 0);
    zmq_close(uplink->monitor);
    zmq_close(uplink->socket);
}

// Commands read it from the marker.
static void pass_on_message_timeout(const uplink_t *uplink) {
    int64_t told_s = router_message_timeout_s(uplink->router);
    int64_t marked_s = 0;
    AUTO_FREE char *error = NULL;
    if (told_s > 0 && cluster_dir_is_up(uplink->dir, &marked_s) && marked_s != told_s) {
        cluster_dir_mark_up(uplink->dir, told_s, &error);
    }
}

// A new socket also drops what was queued on the old, and tries again after a refusal, which ZeroMQ would not.
static void on_beat(uv_timer_t *beat) {
    uplink_t *uplink = beat->data;
    pass_on_message_timeout(uplink);
    bool may_pause = router_count_pause(uplink->router) && !uplink->awaits_head && !uplink->needs_clock;
    uplink->unanswered_ms += uplink->awaits_head ? LINK_BEAT_INTERVAL_MS : 0;
    if (uplink->unanswered_ms >= LINK_SILENCE_MS) {
        lose_head(uplink);
        log_any_change(uplink);
        hang_up(uplink);
        dial(uplink);
    } else if (uplink->state == ZMQ_EVENT_HANDSHAKE_SUCCEEDED && !may_pause) {
        send_beat(uplink);
    }
}

uplink_t *uplink_new(uv_loop_t *loop, const char *dir, const char *head, const credential_t *own, router_t *router,
                     char **error) {
    AUTO_RECORD(head_address) address = {0};
    if (!head_address_parse(head, &address, error)) {
        return NULL;
    }
    uplink_t *uplink = NEW(uplink_t);
    *uplink = (uplink_t){.dir = dir, .head = TAKE(address), .own = own, .router = router, .routing_id = random_name()};
    uplink->zmq = memory_check(zmq_ctx_new());
    uplink->backlog = backlog_new();
    uv_timer_init(loop, &uplink->beat);
    uplink->beat.data = uplink;
    uv_timer_start(&uplink->beat, on_beat, LINK_BEAT_INTERVAL_MS, LINK_BEAT_INTERVAL_MS);
    lose_head(uplink);
    dial(uplink);
    return uplink;
}

static void on_closed(uv_handle_t *beat) {
    free(beat->data);
}

void uplink_destroy(uplink_t **uplink) {
    uplink_t *closing = TAKE(*uplink);
    if (!closing) {
        return;
    }
    bus_socket_set(closing->socket, ZMQ_LINGER, closing->state == ZMQ_EVENT_HANDSHAKE_SUCCEEDED ? FAREWELL_MS : 0);
    hang_up(closing);
    zmq_ctx_term(closing->zmq);
    backlog_destroy(&closing->backlog);
    head_address_clear(&closing->head);
    free(closing->routing_id);
    free(closing->logged_trouble);
    uv_close((uv_handle_t *)&closing->beat, on_closed);
}
