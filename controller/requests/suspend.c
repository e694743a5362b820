// job.suspend and job.resume
#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"

static bool check_started(const call_t *call, const job_t *job, problem_t *problem) {
    if (!call_is_by_admin(call)) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "only an administrator may suspend or resume a job");
    }
    if (job->state != JOB_PENDING && !job_is_under_way(job)) {
        return refuse(problem, PROBLEM_JOB_ENDED);
    }
    return job_stage(job) == STAGE_READY || refuse(problem, PROBLEM_JOB_PENDING);
}

static bool check_suspend(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    return check_started(call, job_record(job), problem) &&
           (job_record(job)->state == JOB_RUNNING || refuse(problem, PROBLEM_JOB_NOT_RUNNING));
}

static void suspend(call_t *call, job_entry_t *job, const void *request) {
    job_suspend(call->cluster, job);
}

bool handle_job_suspend(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    return act_on_jobs(call, &request->filter, &(action_t){PROBLEM_DENIED, check_suspend, .apply = suspend}, request,
                       reply);
}

// As in Slurm, it gets its CPUs back even if other jobs have been given them meanwhile.
static bool check_resume(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    return check_started(call, job_record(job), problem) &&
           (job_record(job)->state == JOB_SUSPENDED || refuse(problem, PROBLEM_JOB_NOT_SUSPENDED));
}

static void resume(call_t *call, job_entry_t *job, const void *request) {
    job_resume(call->cluster, job);
}

bool handle_job_resume(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    return act_on_jobs(call, &request->filter, &(action_t){PROBLEM_DENIED, check_resume, .apply = resume}, request,
                       reply);
}
