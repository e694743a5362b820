// Events. A subscriber gets three frames: [topic][event_header][body], the body being the whole public record.
#pragma once

#include "common/protocol/privacy.h"

// A topic's first word names the body's record: job, step, node or partition.
#define TOPICS(E)                                                                                        \
    E(TOPIC_JOB_SUBMITTED, "job.submitted")                                                              \
    E(TOPIC_JOB_STARTED, "job.started")                                                                  \
    E(TOPIC_JOB_UPDATED, "job.updated")                                                                  \
    E(TOPIC_JOB_SUSPENDED, "job.suspended")                                                              \
    E(TOPIC_JOB_RESUMED, "job.resumed")                                                                  \
    E(TOPIC_JOB_REQUEUED, "job.requeued")                                                                \
    E(TOPIC_JOB_ENDED, "job.ended")                                                                      \
    E(TOPIC_JOB_RELEASED, "job.released") /* its last process has gone, later than its end or requeue */ \
    E(TOPIC_STEP_STARTED, "step.started")                                                                \
    E(TOPIC_STEP_UPDATED, "step.updated") /* it has been told to stop, or sent again */                  \
    E(TOPIC_STEP_ENDED, "step.ended")                                                                    \
    E(TOPIC_NODE_UPDATED, "node.updated")                                                                \
    E(TOPIC_NODE_DELETED, "node.deleted")                                                                \
    E(TOPIC_RESERVATION_UPDATED, "reservation.updated")                                                  \
    E(TOPIC_RESERVATION_DELETED, "reservation.deleted")                                                  \
    E(TOPIC_PARTITION_UPDATED, "partition.updated")                                                      \
    E(TOPIC_PARTITION_DELETED, "partition.deleted")
ENUMERATION(topic, TOPICS);

// A kind of record that has events.
typedef struct {
    const char *name; // the first word of its topics
    const record_type_t *(*type)(void);
    private_kind_t private_kind;
} event_subject_t;

// NULL for a topic that is about no record, or about a kind that this version does not know.
const event_subject_t *subject_of_topic(const char *topic);

// Whether it begins with one of `beginnings`, a growing array. If that is empty, every topic is wanted.
bool topic_is_wanted(char *const *beginnings, const char *topic);
// Fails if one of them begins no topic, as it would be followed in silence for ever.
bool topics_check(char *const *beginnings, char **error);

#define EVENT_HEADER_FIELDS(F)                                                                                      \
    F(TEXT, topic, "What happened")                                                                                 \
    F(TEXT, stream, "Names the cluster's database; numbers of two streams are unrelated")                           \
    F(INT, sequence, "From 1, without gaps; 0 in a heartbeat")                                                      \
    F(INT, previous, "The number of the event before it under the same topic")                                      \
    F(INT, time_ms, "When, on the head's clock")                                                                    \
    F(INT, uid, "The job's owner")                                                                                  \
    F(BOOL, withheld, "The body is an empty map: the record is large or private, and is fetched with event.replay") \
    F(BOOL, restricted, "It is withheld because of PrivateData")
RECORD_TYPE(event_header, EVENT_HEADER_FIELDS);

#define EVENT_FIELDS(F)                             \
    F(RECORD(event_header), header, "As published") \
    F(BYTES, body, "As published: a packed record")
RECORD_TYPE(event, EVENT_FIELDS);

#define TOPIC_MARK_FIELDS(F)  \
    F(TEXT, topic, "A topic") \
    F(INT, sequence, "The number of its latest event")
RECORD_TYPE(topic_mark, TOPIC_MARK_FIELDS);

// Published beside the events, and not stored.
#define HEARTBEAT_TOPIC "heartbeat"
enum { HEARTBEAT_INTERVAL_MS = 2000 };
#define HEARTBEAT_FIELDS(F) F(RECORDS(topic_mark), latest, "For each topic that has had an event")
RECORD_TYPE(heartbeat, HEARTBEAT_FIELDS);

#define REPLAY_REQUEST_FIELDS(F)                                                                  \
    F(TEXT, stream, "If set and not the cluster's, the request is refused")                       \
    F(INT, after, "Events with greater numbers are wanted; -1 asks only where the stream stands") \
    F(TEXTS, topics, "Beginnings of topics; all if empty")
RECORD_TYPE(replay_request, REPLAY_REQUEST_FIELDS);

#define REPLAY_REPLY_FIELDS(F)                                                                      \
    F(TEXT, stream, "The cluster's")                                                                \
    F(RECORDS(event), events, "In order")                                                           \
    F(INT, through, "No wanted event up to this number is missing; ask again from here")            \
    F(INT, latest, "The stream's latest number")                                                    \
    F(INT, uid, "The asker's, whose own restricted events are worth asking for; -1 if it has none") \
    F(BOOL, sees_others, "Restricted events under other uids are worth asking for too")
RECORD_TYPE(replay_reply, REPLAY_REPLY_FIELDS);

// A snapshot is a run of events that are not stored and all bear its number: job.snapshot for each job in the queue,
// node.snapshot for each node, and so on, and then one that has no record.
#define SNAPSHOT_SUFFIX ".snapshot"
#define SNAPSHOT_END_TOPIC "snapshot.end"

#define SNAPSHOT_REQUEST_FIELDS(F) F(TEXTS, topics, "Beginnings of topics, which choose kinds of record; all if empty")
RECORD_TYPE(snapshot_request, SNAPSHOT_REQUEST_FIELDS);

#define SNAPSHOT_REPLY_FIELDS(F) \
    F(RECORDS(event), events, "Each record as that number's event left it, then snapshot.end")
RECORD_TYPE(snapshot_reply, SNAPSHOT_REPLY_FIELDS);

// An event's body, unpacked.
typedef struct {
    const event_subject_t *subject; // NULL, and the record too, if subject_of_topic knows none
    void *record;
} event_body_t;

bool event_body_read(const event_t *event, event_body_t *body, char **error);
void event_body_clear(event_body_t *body);
