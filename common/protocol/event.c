#include "common/protocol/event.h"

#include <string.h>

#include "common/protocol/verbs.h"

static const event_subject_t subjects[] = {
    {"job", job_type, PRIVATE_JOBS},
    {"step", step_type, PRIVATE_JOBS},
    {"node", node_type, PRIVATE_NODES},
    {"partition", partition_type, PRIVATE_PARTITIONS},
    {"reservation", reservation_type, PRIVATE_RESERVATIONS},
};

const event_subject_t *subject_of_topic(const char *topic) {
    for (const event_subject_t *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        if (text_starts_with(topic, subject->name) && topic[strlen(subject->name)] == '.') {
            return subject;
        }
    }
    return NULL;
}

bool topic_is_wanted(char *const *beginnings, const char *topic) {
    EACH(beginning, beginnings) {
        if (text_starts_with(topic, *beginning)) {
            return true;
        }
    }
    return arrlen(beginnings) == 0;
}

static bool check_topic(const char *beginning, char **error) {
    const enumeration_t *topics = topic_enumeration();
    AUTO_FREE char *known = NULL;
    for (size_t index = 0; index < topics->count; index++) {
        if (text_starts_with(topics->names[index], beginning)) {
            return true;
        }
        text_append(&known, " %s", topics->names[index]);
    }
    return fail(error, "no topic begins with '%s'; the topics are%s", beginning, known);
}

bool topics_check(char *const *beginnings, char **error) {
    EACH(beginning, beginnings) {
        if (!check_topic(*beginning, error)) {
            return false;
        }
    }
    return true;
}

bool event_body_read(const event_t *event, event_body_t *body, char **error) {
    body->subject = subject_of_topic(event->header.topic);
    if (!body->subject) {
        return true;
    }
    body->record = memory_allocate(body->subject->type()->size);
    return record_unpack(body->subject->type(), event->body, body->record, error);
}

void event_body_clear(event_body_t *body) {
    if (body->subject) {
        record_clear(body->subject->type(), body->record);
        free(body->record);
    }
    *body = (event_body_t){0};
}
