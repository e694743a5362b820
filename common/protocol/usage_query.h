// step.usage, for sstat: what a running step has used so far on one node.
#pragma once

#include "common/protocol/containment.h"

#define USAGE_QUERY_FIELDS(F)                                                  \
    F(INT, job_id, "One of the sender's own, unless that is an administrator") \
    F(INT, number, "The step's; -1 for the batch script")                      \
    F(TEXT, node, "One on which it runs")
RECORD_TYPE(usage_query, USAGE_QUERY_FIELDS);

#define LIVE_USAGE_FIELDS(F)                                             \
    F(RECORD(usage), usage, "With a fresh look at the living processes") \
    F(INTS, pids, "Those processes")
RECORD_TYPE(live_usage, LIVE_USAGE_FIELDS);
