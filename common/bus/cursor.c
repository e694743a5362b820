#include "common/bus/cursor.h"

cursor_t cursor_new(char *const *topics, int64_t after) {
    return (cursor_t){.place = {.after = after, .topics = texts_copy(topics)}, .behind = true};
}

void cursor_clear(cursor_t *cursor) {
    replay_request_clear(&cursor->place);
    EACH(event, cursor->ready) {
        event_clear(event);
    }
    arrfree(cursor->ready);
}

static bool is_wanted(const cursor_t *cursor, const char *topic) {
    return topic_is_wanted(cursor->place.topics, topic);
}

const char *cursor_needed_topics(const cursor_t *cursor) {
    char *const *topics = cursor->place.topics;
    topic_t topic = 0;
    return arrlen(topics) == 1 && topic_parse(topics[0], &topic) ? topics[0] : "";
}

static bool comes_next(const cursor_t *cursor, const event_header_t *header) {
    return header->sequence == cursor->place.after + 1 ||
           (text_equal(cursor_needed_topics(cursor), header->topic) && header->previous <= cursor->place.after);
}

static bool is_within_reach(const cursor_t *cursor, const event_header_t *header) {
    return !header->restricted || cursor->sees_others || header->uid == cursor->uid;
}

static void accept_event(cursor_t *cursor, event_t *event) {
    cursor->place.after = event->header.sequence;
    arrput(cursor->ready, TAKE(*event));
}

// Moving past unwanted events keeps the place within the part of the stream that can still be replayed.
static void add_heartbeat(cursor_t *cursor, bytes_t body) {
    AUTO_RECORD(heartbeat) heartbeat = {0};
    AUTO_FREE char *error = NULL;
    cursor->behind = !record_unpack(heartbeat_type(), body, &heartbeat, &error);
    int64_t latest = cursor->place.after;
    EACH(mark, heartbeat.latest) {
        cursor->behind |= mark->sequence > cursor->place.after && is_wanted(cursor, mark->topic);
        latest = MAX(latest, mark->sequence);
    }
    if (!cursor->behind) {
        cursor->place.after = latest;
    }
}

static void add_event(cursor_t *cursor, event_t *event) {
    const event_header_t *header = &event->header;
    bool wanted = is_wanted(cursor, header->topic) && is_within_reach(cursor, header);
    if (!comes_next(cursor, header) || (wanted && header->withheld)) {
        cursor->behind = true;
    } else if (wanted) {
        accept_event(cursor, event);
    } else {
        cursor->place.after = header->sequence;
    }
}

void cursor_add_published(cursor_t *cursor, event_t *event) {
    const event_header_t *header = &event->header;
    if (cursor->behind || !text_equal(header->stream, cursor->place.stream)) {
        cursor->behind = true;
    } else if (text_equal(header->topic, HEARTBEAT_TOPIC)) {
        add_heartbeat(cursor, event->body);
    } else if (header->sequence > cursor->place.after) {
        add_event(cursor, event);
    }
}

void cursor_add_replayed(cursor_t *cursor, replay_reply_t *reply) {
    replay_request_t *place = &cursor->place;
    text_set(&place->stream, reply->stream);
    cursor->uid = reply->uid;
    cursor->sees_others = reply->sees_others;
    if (place->after == FROM_NOW) {
        place->after = reply->latest;
    }
    EACH(event, reply->events) {
        if (event->header.sequence > place->after) {
            accept_event(cursor, event);
        }
    }
    place->after = MAX(place->after, reply->through);
    cursor->behind = place->after < reply->latest;
}

void cursor_add_snapshot(cursor_t *cursor, snapshot_reply_t *snapshot) {
    EACH(event, snapshot->events) {
        text_set(&cursor->place.stream, event->header.stream);
        accept_event(cursor, event);
    }
}

bool cursor_take(cursor_t *cursor, event_t *event) {
    if (cursor->taken == arrlenu(cursor->ready)) {
        arrfree(cursor->ready);
        cursor->taken = 0;
        return false;
    }
    event_clear(event);
    *event = TAKE(cursor->ready[cursor->taken]);
    cursor->taken++;
    return true;
}
