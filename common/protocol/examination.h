// `jitney doctor` asks each node's agent whether users and folders are there as they are on the asker's host.
#pragma once

#include "common/record/record.h"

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
