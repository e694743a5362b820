#include "common/protocol/job.h"

#define JOB_STATE_CODE(state, name, code) code,

const char *job_state_code(job_state_t state) {
    static const char *const codes[] = {JOB_STATES(JOB_STATE_CODE)};
    return codes[state];
}

bool job_state_is_final(job_state_t state) {
    return state != JOB_PENDING && state != JOB_RUNNING && state != JOB_SUSPENDED && state != JOB_COMPLETING;
}
