// Requests that a node's agent answers. They change nothing, so nothing is stored.
//
// The controller checks the request, and passes a question to the agent as a notice of the same verb, with a return
// slip. The agent's notice in return repeats the slip, from which the controller makes the reply. So nobody keeps any
// state, and a client that hears nothing sends its request again.
#pragma once

#include "common/protocol/problem.h"

enum { REFERRAL_LIMIT_MS = 4000 }; // after which a node gives up on a file system or a name service that hangs

#define RETURN_SLIP_FIELDS(F)      \
    F(TEXT, key, "Of the request") \
    F(TEXTS, route, "Likewise")
RECORD_TYPE(return_slip, RETURN_SLIP_FIELDS);

// The body of both notices.
#define REFERRAL_FIELDS(F)                                                      \
    F(TEXT, verb, "Of the request")                                             \
    F(RECORD(return_slip), slip, "The way back to the asker")                   \
    F(INT, uid, "With whose rights to look")                                    \
    F(INT, gid, "Likewise")                                                     \
    F(BYTES, question, "To the agent: a packed record, which the verb decides") \
    F(BYTES, answer, "From the agent: the body of the reply")                   \
    F(RECORD(problem), problem, "From the agent, in its place")
RECORD_TYPE(referral, REFERRAL_FIELDS);
