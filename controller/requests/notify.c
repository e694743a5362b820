// job.notify
#include <string.h>

#include "common/limits.h"
#include "controller/requests/selection.h"
#include "controller/state/orders.h"

static bool check(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    bool started = job->record.state != JOB_PENDING && !job_find_step(&job->record, STEP_PROLOG, NULL);
    return job_find_step(&job->record, STEP_BATCH, NULL) ||
           refuse(problem, started ? PROBLEM_JOB_ENDED : PROBLEM_JOB_PENDING);
}

static void apply(call_t *call, job_entry_t *job, const void *request) {
    order_batch_step(call->cluster, &job->record,
                     (order_t){.kind = ORDER_NOTIFY, .text = ((const job_action_t *)request)->message});
}

bool handle_job_notify(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    if (strlen(text_or(request->message, "")) > MAX_NAME_BYTES) {
        return refuse_with_detail(call->problem, PROBLEM_TOO_LONG, "the message is longer than %d bytes",
                                  MAX_NAME_BYTES);
    }
    return act_on_jobs(call, &request->filter, &(action_t){PROBLEM_WRONG_USER, check, apply}, request, reply);
}
