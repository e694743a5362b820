// job.notify
#include <string.h>

#include "common/limits.h"
#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"
#include "controller/state/orders.h"
#include "controller/state/steps.h"

static bool check(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    const job_t *record = job_record(job);
    bool started = record->state != JOB_PENDING && !job_find_step(record, STEP_PROLOG, NULL);
    if (record->interactive && job_stage(record) == STAGE_READY) {
        return arrlen(job->steps) ||
               refuse_with_hint(problem, PROBLEM_DISABLED, "the job runs no script or step that could show it");
    }
    return job_find_step(record, STEP_BATCH, NULL) ||
           refuse(problem, started ? PROBLEM_JOB_ENDED : PROBLEM_JOB_PENDING);
}

static void apply(call_t *call, job_entry_t *job, const void *request) {
    order_t order = {.kind = ORDER_NOTIFY, .text = ((const job_action_t *)request)->message};
    order_batch_step(call->cluster, job_record(job), order);
    if (job_record(job)->interactive) {
        order_tasks(call->cluster, job->steps[0], step_running_part(job->steps[0], NULL), order);
    }
}

bool handle_job_notify(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    if (strlen(text_or(request->message, "")) > MAX_NAME_BYTES) {
        return refuse_with_detail(call->problem, PROBLEM_TOO_LONG, "the message is longer than %d bytes",
                                  MAX_NAME_BYTES);
    }
    return act_on_jobs(call, &request->filter, &(action_t){PROBLEM_WRONG_USER, check, .apply = apply}, request, reply);
}
