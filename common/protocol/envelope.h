// Every message on the bus is two frames, [envelope][body]. Brokers read and rewrite the envelope, and never the body.
#pragma once

#include "common/protocol/event.h"
#include "common/protocol/problem.h"

// Readers, users and administrators each may do all that the one before may.
#define ROLES(E)                     \
    E(ROLE_READER, "reader")         \
    E(ROLE_USER, "user")             \
    E(ROLE_ADMIN, "admin")           \
    E(ROLE_NODE, "node")             \
    E(ROLE_CONTROLLER, "controller") \
    E(ROLE_BROKER, "broker")
ENUMERATION(role, ROLES);

enum { NO_UID = -1 };

#define SENDER_FIELDS(F)                                                                   \
    F(ENUM(role), role, "What the sender may do")                                          \
    F(INT, uid, "From the kernel of the sender's host; -1 for an outside monitor")         \
    F(INT, gid, "Likewise")                                                                \
    F(INT, pid, "Likewise; 0 if that host's broker cannot see the process")                \
    F(TEXT, host, "The name on the key that the message came in under; empty on the head") \
    F(BOOL, admin_host, "That host's root is an administrator")                            \
    F(TEXT, node, "For the role `node`: the node that it may speak for")                   \
    F(BOOL, full_view, "For a monitor: PrivateData hides nothing from it")
RECORD_TYPE(sender, SENDER_FIELDS);

// Who sees only what everyone may.
#define PUBLIC_SENDER ((sender_t){.role = ROLE_READER, .uid = NO_UID, .gid = NO_UID})

#define MESSAGE_KINDS(E)                                                                                \
    E(MESSAGE_REQUEST, "request") /* to the controller or, if the verb says so, the broker; answered */ \
    E(MESSAGE_REPLY, "reply")     /* back along the request's route */                                  \
    E(MESSAGE_NOTICE, "notice")   /* not answered: to `node` if that is set, else to the controller */  \
    E(MESSAGE_EVENT, "event")     /* from the controller, for subscribers */                            \
    E(MESSAGE_STREAM, "stream")   /* a parcel of task I/O: from srun to `node`, or from an agent back along `route` */
ENUMERATION(message_kind, MESSAGE_KINDS);

#define ENVELOPE_FIELDS(F)                                                                                           \
    F(ENUM(message_kind), kind, "How it travels")                                                                    \
    F(TEXT, verb, "What it asks or tells, which decides the body's record")                                          \
    F(TEXT, key, "Random, chosen by the client, the same when it resends. A key is applied once. Replies repeat it") \
    F(INT, time_left_ms, "How much longer the client will wait")                                                     \
    F(INT, sent_ms, "When that was, on its host's CLOCK_MONOTONIC, so that time spent in a queue counts; optional")  \
    F(INT, page, "Which page of the reply this asks for or carries, from 0")                                         \
    F(BOOL, public_view, "In a request: answer as if a monitor with a key for the public view had asked")            \
    F(BOOL, more, "In a reply: there is a further page. Each page's lists continue those of the one before")         \
    F(RECORD(problem), problem, "In a reply: why the request was refused. The body is then an empty map")            \
    F(TEXT, node, "In the controller's notices and srun's parcels: the node whose agent it is for")                  \
    F(RECORD(event_header), event, "In an event")                                                                    \
    F(RECORD(sender), sender, "Set by brokers, whatever the sender wrote")                                           \
    F(INT, deadline_ms, "Set by brokers: when the client stops waiting, on the head's clock")                        \
    F(TEXTS, route, "Set by brokers: the way back to the client. Replies repeat it")
RECORD_TYPE(envelope, ENVELOPE_FIELDS);

#define NOTHING_FIELDS(F) F(BOOL, unused, "Never set: C has no empty structs")
RECORD_TYPE(nothing, NOTHING_FIELDS);
#define EMPTY_BODY ((bytes_t){.data = "\x80", .size = 1}) // a packed `nothing`

// A daemon's first notice to its broker on every connection. Only root and the cluster's owner may send it.
#define VERB_HELLO "broker.hello"
#define HELLO_FIELDS(F)                           \
    F(ENUM(role), role, "`controller` or `node`") \
    F(TEXT, node, "For an agent: its node")
RECORD_TYPE(hello, HELLO_FIELDS);

// A broker's notice to each agent when the way to the controller has newly opened, and the controller's when it has got
// over a failed commit. Its body is `nothing`.
#define VERB_CONTROLLER_ATTACHED "broker.controller_attached"
