// `jitney doctor` asks each node's agent whether users and folders are there as they are on the asker's host.
//
// The request goes to the controller, which passes it to the agent as a notice of the same verb, with a return slip.
// The agent's notice in return repeats the slip, from which the controller makes the reply. So nobody keeps any state.
#pragma once

#include "common/record/record.h"

#define VERB_NODE_EXAMINE "node.examine"

enum { EXAMINATION_LIMIT_MS = 4000 }; // after which a node gives up on a folder or a name service that hangs

#define EXPECTED_USER_FIELDS(F) \
    F(TEXT, name, "The user's") \
    F(INT, uid, "On the asker's host")
RECORD_TYPE(expected_user, EXPECTED_USER_FIELDS);

#define EXPECTED_FOLDER_FIELDS(F) \
    F(TEXT, path, "Absolute")     \
    F(TEXT, witness, "The name of a file that the asker has just made in it; empty if it could not make one")
RECORD_TYPE(expected_folder, EXPECTED_FOLDER_FIELDS);

#define EXAMINATION_FIELDS(F)                           \
    F(TEXT, node, "Whose agent is to answer")           \
    F(RECORDS(expected_user), users, "To be looked up") \
    F(RECORDS(expected_folder), folders, "To be looked at, with the asker's rights")
RECORD_TYPE(examination, EXAMINATION_FIELDS);

#define DIAGNOSIS_FIELDS(F) F(TEXTS, faults, "A sentence for each, which does not name the node")
RECORD_TYPE(diagnosis, DIAGNOSIS_FIELDS);

#define RETURN_SLIP_FIELDS(F)      \
    F(TEXT, key, "Of the request") \
    F(TEXTS, route, "Likewise")
RECORD_TYPE(return_slip, RETURN_SLIP_FIELDS);

// The body of both notices.
#define REFERRAL_FIELDS(F)                                    \
    F(RECORD(return_slip), slip, "The way back to the asker") \
    F(INT, uid, "With whose rights to look")                  \
    F(INT, gid, "Likewise")                                   \
    F(RECORD(examination), examination, "To the agent")       \
    F(RECORD(diagnosis), diagnosis, "From the agent")
RECORD_TYPE(referral, REFERRAL_FIELDS);
