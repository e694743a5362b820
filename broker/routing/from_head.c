// On a member: messages from the head, whose key this host has pinned and whose word it takes.
#include "broker/routing/switchboard.h"
#include "common/limits.h"

void router_lose_head(router_t *router, const problem_t *trouble) {
    record_assign(problem_type(), &router->head_trouble, trouble);
}

const problem_t *router_head_trouble(const router_t *router) {
    return &router->head_trouble;
}

bool router_count_pause(router_t *router) {
    router->pause_left_s = MAX(router->pause_left_s - LINK_BEAT_INTERVAL_MS / 1000, 0);
    return router->pause_left_s;
}

// The beat's journey makes the head's clock seem behind, which can only bring deadlines forward.
static void take_beat(router_t *router, const arrival_t *arrival) {
    link_beat_t beat = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack(link_beat_type(), arrival->body, &beat, &error)) {
        return;
    }
    router->head_offset_ms = MIN(MAX(beat.time_ms, 0), MAX_TIME_MS) - arrival->now.steady_ms;
    router->message_timeout_s = beat.message_timeout_s;
    router->pause_left_s = MAX(beat.pause_s, 0);
    if (problem_is_set(&router->head_trouble)) {
        problem_clear(&router->head_trouble);
        switchboard_announce_controller(router, arrival->now);
    }
}

void router_take_from_head(router_t *router, const bytes_t *frames, instant_t now) {
    AUTO(arrival_clear) arrival_t arrival = {.from.side = SIDE_HEAD, .now = now};
    AUTO_RECORD(problem) problem = {0};
    if (!arrival_read(&arrival, frames, &problem)) {
        return;
    }
    const envelope_t *envelope = &arrival.envelope;
    if (envelope->kind == MESSAGE_STREAM) {
        switchboard_pass_parcel(router, &arrival, &envelope->sender);
    } else if (text_equal(envelope->verb, VERB_LINK_BEAT) && envelope->kind == MESSAGE_NOTICE) {
        take_beat(router, &arrival);
    } else if (text_equal(envelope->verb, VERB_LINK_BEAT) && arrlen(envelope->route) == 0) {
        router_lose_head(router, &envelope->problem); // the beat was refused
    } else if (text_equal(envelope->verb, VERB_CONTROLLER_ATTACHED) && envelope->kind == MESSAGE_NOTICE) {
        switchboard_announce_controller(router, now);
    } else {
        switchboard_from_controller(router, &arrival);
    }
}
