// ZMQ_FD is edge-triggered, and any send can eat the edge. So the descriptor only wakes the loop: ZMQ_EVENTS, which
// costs two system calls, is asked before the loop sleeps, and an idle handle keeps it from sleeping while messages
// remain.
#include "common/bus/socket_watch.h"

#include <zmq.h>

#include "common/base/memory.h"

enum { MESSAGES_PER_TURN = 256 }; // so that a busy socket starves neither timers nor other sockets

struct socket_watch {
    void *socket; // NULL once destroyed
    bool (*take)(void *context);
    void *context;
    bool is_stirring; // it may have messages
    uv_poll_t poll;
    uv_prepare_t prepare;
    uv_check_t check;
    uv_idle_t idle;
    int open_handles;
};

static bool has_message(const socket_watch_t *watch) {
    int events = 0;
    size_t size = sizeof events;
    return watch->socket && zmq_getsockopt(watch->socket, ZMQ_EVENTS, &events, &size) == 0 && (events & ZMQ_POLLIN);
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    ((socket_watch_t *)poll->data)->is_stirring = true;
}

static void on_idle(uv_idle_t *idle) {
}

static void before_sleeping(uv_prepare_t *prepare) {
    socket_watch_t *watch = prepare->data;
    watch->is_stirring = watch->is_stirring || has_message(watch);
    if (watch->is_stirring) {
        uv_idle_start(&watch->idle, on_idle);
    }
}

static void after_waking(uv_check_t *check) {
    socket_watch_t *watch = check->data;
    uv_idle_stop(&watch->idle);
    for (int taken = 0; taken < MESSAGES_PER_TURN && watch->is_stirring && watch->socket; taken++) {
        watch->is_stirring = watch->take(watch->context);
    }
}

socket_watch_t *socket_watch_new(uv_loop_t *loop, void *socket, bool (*take)(void *context), void *context) {
    socket_watch_t *watch = NEW(socket_watch_t);
    *watch = (socket_watch_t){.socket = socket, .take = take, .context = context, .open_handles = 4};
    int descriptor = -1;
    size_t size = sizeof descriptor;
    zmq_getsockopt(socket, ZMQ_FD, &descriptor, &size);
    uv_poll_init(loop, &watch->poll, descriptor);
    uv_prepare_init(loop, &watch->prepare);
    uv_check_init(loop, &watch->check);
    uv_idle_init(loop, &watch->idle);
    watch->poll.data = watch->prepare.data = watch->check.data = watch->idle.data = watch;
    uv_poll_start(&watch->poll, UV_READABLE, on_poll);
    uv_prepare_start(&watch->prepare, before_sleeping);
    uv_check_start(&watch->check, after_waking);
    return watch;
}

static void on_closed(uv_handle_t *handle) {
    socket_watch_t *watch = handle->data;
    if (--watch->open_handles == 0) {
        free(watch);
    }
}

void socket_watch_destroy(socket_watch_t **watch) {
    socket_watch_t *closing = TAKE(*watch);
    if (closing) {
        closing->socket = NULL;
        uv_close((uv_handle_t *)&closing->poll, on_closed);
        uv_close((uv_handle_t *)&closing->prepare, on_closed);
        uv_close((uv_handle_t *)&closing->check, on_closed);
        uv_close((uv_handle_t *)&closing->idle, on_closed);
    }
}
