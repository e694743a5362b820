// job.hold and job.release
#include "controller/requests/hold.h"

#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"

hold_t hold_placed_by(const call_t *call, const job_t *job, bool as_user) {
    if (call_is_by_admin(call)) {
        return as_user ? HOLD_USER : HOLD_ADMIN;
    }
    return job->hold == HOLD_ADMIN ? HOLD_ADMIN : HOLD_USER;
}

// A running job can be held too, which matters if it is requeued.
static bool check_hold(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    return !job_state_is_final(job_record(job)->state) || refuse(problem, PROBLEM_JOB_FINISHED);
}

static void hold(call_t *call, job_entry_t *job, const void *request) {
    job_record(job)->hold = hold_placed_by(call, job_record(job), ((const job_action_t *)request)->as_user);
    job_announce(call->cluster, job, TOPIC_JOB_UPDATED);
}

bool handle_job_hold(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    return act_on_jobs(call, &request->filter,
                       &(action_t){PROBLEM_WRONG_USER, check_hold, hold, .is_open_to_coordinators = true}, request,
                       reply);
}

static bool check_release(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    return check_hold(call, job, request, problem) &&
           (job_record(job)->hold != HOLD_ADMIN || call_is_by_admin(call) ||
            refuse_with_hint(problem, PROBLEM_DENIED, "an administrator holds the job"));
}

static void release(call_t *call, job_entry_t *job, const void *request) {
    job_record(job)->hold = HOLD_NONE;
    job_announce(call->cluster, job, TOPIC_JOB_UPDATED);
}

bool handle_job_release(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    return act_on_jobs(call, &request->filter,
                       &(action_t){PROBLEM_WRONG_USER, check_release, release, .is_open_to_coordinators = true},
                       request, reply);
}
