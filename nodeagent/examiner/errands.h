// What the examiner can be asked. By then it has the rights that the referral names.
#pragma once

#include "common/protocol/problem.h"

typedef bool errand_t(bytes_t question, bytes_t *answer, problem_t *problem);

errand_t errand_diagnose;    // node.examine
errand_t errand_read_output; // job.output
