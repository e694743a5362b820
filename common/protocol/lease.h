// How the controller learns that an srun or salloc has gone. Each second it asks the broker on that command's host,
// which looks at the process and answers with a notice of the same verb. So a command that is merely stopped keeps what
// it holds, and a broker remembers nothing.
#pragma once

#include "common/record/record.h"

#define VERB_LEASE_CHECK "broker.lease_check"

#define TENANT_FIELDS(F)                                     \
    F(INT, job_id, "The job")                                \
    F(INT, number, "The step; -5 for the allocation itself") \
    F(INT, pid, "As in the lease")                           \
    F(INT, start_ticks, "Likewise")                          \
    F(BOOL, gone, "In the answer: there is no such process")
RECORD_TYPE(tenant, TENANT_FIELDS);

#define LEASE_CHECK_FIELDS(F) F(RECORDS(tenant), tenants, "Those on one host")
RECORD_TYPE(lease_check, LEASE_CHECK_FIELDS);
