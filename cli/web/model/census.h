// The cluster in sums: as a whole, and by partition, user and account.
#pragma once

#include "cli/web/model/view.h"

#define STATE_COUNT_FIELDS(F) F(TEXT, state, "As sinfo's: idle, mixed, ...") F(INT, count, "Nodes")
RECORD_TYPE(state_count, STATE_COUNT_FIELDS);

// Each task of an array counts as a job. A job that waits in several partitions counts in each, and so does a node.
#define GROUP_FIELDS(F)                                                                              \
    F(TEXT, name, "In valid UTF-8")                                                                  \
    F(INT, pending, "Jobs")                                                                          \
    F(INT, running, "Jobs")                                                                          \
    F(INT, suspended, "Jobs")                                                                        \
    F(INT, completing, "Jobs")                                                                       \
    F(INT, longest_wait_ms, "Of the waiting jobs that lack nothing but resources")                   \
    F(RECORD(resources), held, "On its nodes; for a user or an account, by its jobs")                \
    F(RECORD(resources), capacity, "Of its nodes; users and accounts have none")                     \
    F(RECORD(resources), unavailable, "What jobs do not hold of its nodes that can take no new job") \
    F(RECORDS(state_count), nodes, "By state")                                                       \
    F(INT, silent_nodes, "Those that do not respond")
RECORD_TYPE(census_group, GROUP_FIELDS);

#define CENSUS_FIELDS(F)                                                           \
    F(RECORDS(census_group), cluster, "One group")                                 \
    F(RECORDS(census_group), partitions, "In the order of slurm.conf")             \
    F(RECORDS(census_group), users, "Those with unfinished jobs, most CPUs first") \
    F(RECORDS(census_group), accounts, "Likewise")
RECORD_TYPE(census, CENSUS_FIELDS);

// `time_ms` is on the head's clock.
census_t census_take(const view_t *view, int64_t time_ms);
