// The tables, and the version of their format.
#pragma once

#include "common/limits.h"
#include "controller/store/database.h"

// In the view `runs`: what is added to the first `task` of a record that has several, and the `attempt` of a job's own
// record.
enum { TASK_RANGE = MAX_INDEX + 1, ATTEMPT_LATEST = INT32_MAX };

#define NEW_STREAM_SQL "lower(hex(randomblob(16)))"
#define LAST_JOB_ID_SQL "SELECT max(last_job_id, coalesce((SELECT max(id) FROM jobs), 0)) FROM forgotten"

// Creates or migrates the tables. Refuses, without touching it, a file that is not Jitney's or is of a newer format.
bool schema_prepare(database_t *database, char **error);
// Only refuses; an empty file too.
bool schema_recognize(database_t *database, char **error);
