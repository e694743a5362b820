// job.requeue
#include "controller/requests/hold.h"
#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"

static bool check(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    const job_t *record = job_record(job);
    if (record->interactive) {
        return refuse(problem, PROBLEM_BATCH_ONLY);
    }
    if (record->state == JOB_PENDING || record->stopped_by == STOP_REQUEUE) {
        return refuse(problem, PROBLEM_JOB_PENDING);
    }
    if (record->stopped_by == STOP_CANCEL && !job_state_is_final(record->state)) {
        return refuse(problem, PROBLEM_JOB_ENDED);
    }
    return record->request.requeue == PREFER_YES ||
           refuse_with_hint(problem, PROBLEM_DISABLED, "the job was submitted with --no-requeue, or JobRequeue is 0");
}

static void apply(call_t *call, job_entry_t *job, const void *untyped) {
    const job_action_t *request = untyped;
    if (request->hold) {
        job_record(job)->hold = hold_placed_by(call, job_record(job), true);
    }
    if (job_state_is_final(job_record(job)->state)) {
        job_revive(call->cluster, job);
    } else {
        job_stop(call->cluster, job, STOP_REQUEUE);
    }
}

bool handle_job_requeue(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    return act_on_jobs(call, &request->filter,
                       &(action_t){PROBLEM_DENIED, check, apply, .is_open_to_coordinators = true}, request, reply);
}
