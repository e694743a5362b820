// Accounts, their users, associations and qualities of service (QOS): what sacctmgr manages.
#pragma once

#include "common/record/record.h"

#define QOS_FIELDS(F)                                                            \
    F(TEXT, name, "In lower case")                                               \
    F(INT, priority, "Priority")                                                 \
    F(TEXTS, preempts, "Preempt: the QOS whose jobs it may preempt")             \
    F(TEXT, preempt_mode, "PreemptMode, in lower case; empty for the cluster's") \
    F(INT, grace_time_s, "GraceTime")                                            \
    F(INT, preempt_exempt_s, "PreemptExemptTime; 0 for the cluster's")
RECORD_TYPE(qos, QOS_FIELDS);
