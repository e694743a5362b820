// What passes over TCP between the head's broker and other hosts, besides the messages that it routes.
#pragma once

#include "common/record/record.h"

enum {
    DEFAULT_BUS_PORT = 7460, // requests, and all that members send and get
    EVENT_PORT_OFFSET = 1,   // monitors subscribe on the next port
};

// A member's broker sends this notice with a link_need, and the head's answers with a link_beat. ZeroMQ's own
// heartbeats abort a slow reader. A pause that the head has granted is cut short by a request, or by anything
// unanswered.
#define VERB_LINK_BEAT "broker.beat"
enum {
    LINK_BEAT_INTERVAL_MS = 1000,
    LINK_SILENCE_MS = 8000, // a member dials again when unanswered for so long; the head allows it that and its pause
};
#define LINK_NEED_FIELDS(F) \
    F(BOOL, no_events, "Nothing on that host subscribes. Most nodes never do, and events are many")
RECORD_TYPE(link_need, LINK_NEED_FIELDS);
#define LINK_BEAT_FIELDS(F)                                                                                \
    F(INT, time_ms, "Now, on the head's clock")                                                            \
    F(INT, message_timeout_s, "MessageTimeout, for the member's commands; 0 if the head does not know it") \
    F(INT, pause_s, "How long the next may wait")
RECORD_TYPE(link_beat, LINK_BEAT_FIELDS);

// The one request that a token can make. The head's broker answers it, with `nothing`. Repeating it changes nothing.
// Under a host's own key, it only asks whether that host has joined under that name.
#define VERB_JOIN "broker.join"
#define JOIN_REQUEST_FIELDS(F)                    \
    F(TEXT, name, "Of the host, and of its node") \
    F(TEXT, public_key, "With which it will speak, in Z85")
RECORD_TYPE(join_request, JOIN_REQUEST_FIELDS);
