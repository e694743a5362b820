#include "tests/simulation/monitor.h"

#include <inttypes.h>

#include "tests/simulation/clients.h"
#include "tests/simulation/judge.h"

static answered_t take_answer;

static void move_on(monitor_t *monitor) {
    cursor_t *cursor = &monitor->cursor;
    for (event_t event = {0}; cursor_take(cursor, &event);) {
        if (monitor->index == 0) {
            judge_event(monitor->simulation, &event);
        }
        arrput(monitor->seen, TAKE(event));
    }
    if (cursor->behind && !monitor->asking) {
        monitor->asking = true;
        caller_t caller = {.answered = take_answer, .tag = monitor->index};
        if (cursor->place.after == FROM_SNAPSHOT) {
            clients_ask(monitor->simulation, caller, &verb_event_snapshot, &(snapshot_request_t){0});
        } else {
            clients_ask(monitor->simulation, caller, &verb_event_replay, &cursor->place);
        }
    }
}

static void take_answer(simulation_t *simulation, int64_t tag, bytes_t reply, const problem_t *problem) {
    monitor_t *monitor = simulation->monitors[tag];
    AUTO_RECORD(snapshot_reply) snapshot = {0};
    AUTO_RECORD(replay_reply) replay = {0};
    monitor->asking = false;
    if (problem && problem->code != PROBLEM_TIMED_OUT) {
        broken(simulation, "a monitor at event %" PRId64 " is refused: %s", monitor->cursor.place.after,
               problem_cause(problem));
    }
    if (!problem && monitor->cursor.place.after == FROM_SNAPSHOT) {
        read_or_break(simulation, snapshot_reply_type(), reply, &snapshot);
        cursor_add_snapshot(&monitor->cursor, &snapshot);
    } else if (!problem) {
        read_or_break(simulation, replay_reply_type(), reply, &replay);
        cursor_add_replayed(&monitor->cursor, &replay);
    }
    move_on(monitor);
}

// One that starts from a snapshot joins at some event along the way.
void monitor_receive(monitor_t *monitor, const message_t *message) {
    enum { JOINING_ODDS = 80 };
    const event_header_t *header = &message->envelope.event;
    bool has_joined = monitor->cursor.place.after != FROM_SNAPSHOT || monitor->asking ||
                      chance(monitor->simulation, header->sequence ? JOINING_ODDS : JOINING_ODDS / 10);
    if (has_joined && (text_starts_with(header->topic, cursor_needed_topics(&monitor->cursor)) ||
                       text_equal(header->topic, HEARTBEAT_TOPIC))) {
        AUTO_RECORD(event) event = {event_header_copy(header), bytes_copy(message->body.data, message->body.size)};
        cursor_add_published(&monitor->cursor, &event);
        move_on(monitor);
    }
}

monitor_t *monitor_new(simulation_t *simulation, int index, const char *topic, int64_t after) {
    AUTO_TEXTS char **topics = text_split(topic, ",");
    monitor_t *monitor = NEW(monitor_t);
    *monitor = (monitor_t){.simulation = simulation, .index = index, .cursor = cursor_new(topics, after)};
    return monitor;
}

void monitor_destroy(monitor_t **monitor) {
    EACH(event, (*monitor)->seen) {
        event_clear(event);
    }
    arrfree((*monitor)->seen);
    cursor_clear(&(*monitor)->cursor);
    free(TAKE(*monitor));
}
