// job.why: what keeps a job waiting, or why it ended, in sentences.
#pragma once

#include "common/protocol/job.h"

#define QUESTION_FIELDS(F)    \
    F(TEXT, job, "7, or 7_3") \
    F(TEXT, utc_offset, "Of the times in the sentences, as in +0100; empty for the head's time zone")
RECORD_TYPE(question, QUESTION_FIELDS);

// A smaller request that would start at once, if the job were cancelled and that one submitted.
#define SUGGESTION_FIELDS(F)                                            \
    F(TEXTS, options, "Of sbatch, in place of the job's own: --gpus=1") \
    F(TEXTS, without, "Options to leave out: --exclusive")              \
    F(RECORD(job_request), request, "All of it")
RECORD_TYPE(suggestion, SUGGESTION_FIELDS);

#define EXPLANATION_FIELDS(F)                                                                          \
    F(TEXT, job, "As commands name it; for an array, the task or tasks that are explained")            \
    F(ENUM(job_state), state, "As shown")                                                              \
    F(TEXT, reason, "Slurm's word")                                                                    \
    F(TEXTS, sentences, "For a person; their wording may change")                                      \
    F(INTS, blocking_jobs, "Those that the sentences name as being in its way")                        \
    F(INT, expected_start_ms, "If it is planned; a job with no time limit is taken to run for a year") \
    F(TEXT, planned_nodes, "Likewise")                                                                 \
    F(RECORDS(suggestion), suggestions, "The sentences have these too")
RECORD_TYPE(explanation, EXPLANATION_FIELDS);
