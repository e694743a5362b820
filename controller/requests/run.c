// job.run
#include "controller/requests/call.h"

// A job that starts at once gets its step in the same commit. Otherwise srun waits and asks with step.create, which
// also tells it why a step cannot be had.
bool handle_job_run(call_t *call, const run_request_t *request, run_reply_t *reply) {
    if (!handle_job_submit(call, &request->submission, &reply->submitted)) {
        return false;
    }
    if (request->submission.test_only) {
        return true;
    }
    scheduler_settle(call->scheduler);
    AUTO_RECORD(problem) unheeded = {0};
    call_t attempt = *call;
    attempt.problem = &unheeded;
    step_request_t step = request->step;
    step.job_id = reply->submitted.job_id;
    handle_step_create(&attempt, &step, &reply->grant);
    return true;
}
