// The settings of backfill and preemption.
#pragma once

#include "common/record/record.h"

#define PREEMPT_TYPES(E) E(PREEMPT_NEVER, "none") E(PREEMPT_BY_TIER, "partition_prio") E(PREEMPT_BY_QOS, "qos")
ENUMERATION(preempt_type, PREEMPT_TYPES);

// What is done to a job that is preempted.
#define PREEMPT_MODES(E)             \
    E(PREEMPT_AS_CLUSTER, "CLUSTER") \
    E(PREEMPT_OFF, "OFF")            \
    E(PREEMPT_CANCEL, "CANCEL")      \
    E(PREEMPT_REQUEUE, "REQUEUE")    \
    E(PREEMPT_SUSPEND, "SUSPEND")
ENUMERATION(preempt_mode, PREEMPT_MODES);

// The mode in a list such as "gang,suspend"; PREEMPT_AS_CLUSTER if it has none.
preempt_mode_t preempt_mode_among(const char *words);

// Of the bf_ counts, 0 is no limit.
#define SCHEDULING_FIELDS(F)                                                                                        \
    F(BOOL, backfill, "SchedulerType=sched/backfill")                                                               \
    F(INT, depth, "bf_max_job_test: how many waiting jobs are planned; 0 for 500")                                  \
    F(INT, window_minutes, "bf_window: a job that cannot start within it keeps no nodes")                           \
    F(INT, most_per_user, "bf_max_job_user: how many of one user's jobs are planned")                               \
    F(INT, most_per_partition, "bf_max_job_part")                                                                   \
    F(INT, most_per_user_in_partition, "bf_max_job_user_part")                                                      \
    F(INT, most_per_association, "bf_max_job_assoc")                                                                \
    F(INT, most_per_array, "bf_max_job_array_resv")                                                                 \
    F(BOOL, shortest_first, "bf_shortest_first: jobs outside the plan are tried in the order of their time limits") \
    F(ENUM(preempt_type), preempt_type, "PreemptType")                                                              \
    F(ENUM(preempt_mode), preempt_mode, "PreemptMode")                                                              \
    F(BOOL, gang, "PreemptMode has GANG, which is only shown")                                                      \
    F(INT, preempt_exempt_minutes, "PreemptExemptTime")                                                             \
    F(INT, reservation_overrun_minutes, "ResvOverRun; -1 for no limit")
RECORD_TYPE(scheduling, SCHEDULING_FIELDS);

// A partition's PreemptMode with the cluster's filled in, as scontrol and sinfo show it.
char *preempt_mode_show(const scheduling_t *settings, preempt_mode_t mode);
