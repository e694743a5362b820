// The % patterns in the values of --input, --output and --error.
#pragma once

#include "common/record/record.h"

#define PATTERN_FACTS_FIELDS(F)                                                            \
    F(TEXT, work_dir, "Under which a relative name lies")                                  \
    F(INT, job_id, "%j")                                                                   \
    F(INT, array_job_id, "%A; 0 outside an array")                                         \
    F(INT, array_task, "%a; -1 if it is not known yet, which leaves the pattern as it is") \
    F(INT, restarts, "%r")                                                                 \
    F(TEXT, job_name, "%x")                                                                \
    F(TEXT, user, "%u")                                                                    \
    F(INT, step, "%s; below 0 for a script")                                               \
    F(TEXT, node, "%N; empty if it is not known yet")                                      \
    F(INT, node_index, "%n")                                                               \
    F(INT, rank, "%t")
RECORD_TYPE(pattern_facts, PATTERN_FACTS_FIELDS);

// An absolute path.
char *file_pattern_expand(const char *pattern, const pattern_facts_t *facts);

// Whether it names a file for each task or node.
bool file_pattern_varies(const char *pattern);
