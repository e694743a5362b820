// The bodies of job.output: a piece of a batch script's output file, read on its node with its owner's rights.
#pragma once

#include "common/record/record.h"

#define OUTPUT_PLACE_FIELDS(F)                                                                          \
    F(INT, attempt, "The job's restarts. A later attempt that empties the file is read from its start") \
    F(INT, offset, "In bytes. A file that is shorter than this is read from its start too")
RECORD_TYPE(output_place, OUTPUT_PLACE_FIELDS);

#define OUTPUT_QUERY_FIELDS(F)                                  \
    F(TEXT, job, "7 or 7_3")                                    \
    F(BOOL, errors, "The file of --error, and not of --output") \
    F(RECORD(output_place), place, "From where")                \
    F(BOOL, wait, "If nothing is there yet and more can come, wait up to a second for it")
RECORD_TYPE(output_query, OUTPUT_QUERY_FIELDS);

#define OUTPUT_PIECE_FIELDS(F)                           \
    F(BYTES, data, "At most a mebibyte")                 \
    F(RECORD(output_place), next, "From where to go on") \
    F(BOOL, at_end, "The file had no more")              \
    F(BOOL, finished, "The job had finished before it was read")
RECORD_TYPE(output_piece, OUTPUT_PIECE_FIELDS);

// The controller's question to the agent.
#define OUTPUT_ERRAND_FIELDS(F)                       \
    F(TEXT, path, "Absolute")                         \
    F(RECORD(output_place), place, "As in the query") \
    F(BOOL, wait, "Likewise")                         \
    F(BOOL, finished, "For the piece")
RECORD_TYPE(output_errand, OUTPUT_ERRAND_FIELDS);
