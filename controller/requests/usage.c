// step.usage, for sstat
#include <inttypes.h>

#include "controller/requests/referral.h"
#include "controller/state/steps.h"

static bool runs_on(const job_entry_t *job, int64_t number, const char *node) {
    if (number == STEP_BATCH) {
        return job_is_under_way(job_record(job)) && !job_record(job)->interactive &&
               text_equal(job_record(job)->shares[0].node, node);
    }
    const step_t *step = steps_find(job, number);
    return step && step_running_part(step, node);
}

static bool check(call_t *call, const usage_query_t *request, const job_entry_t *job, const node_entry_t *node) {
    problem_t *problem = call->problem;
    if (!job || !call_sees_job(call, job_record(job))) {
        return refuse_with_detail(problem, PROBLEM_INVALID_JOB, "there is no job %" PRId64, request->job_id);
    }
    if (!call_may_manage(call, job_record(job))) {
        return refuse_with_detail(problem, PROBLEM_DENIED,
                                  "a running job's use is shown to its owner and administrators");
    }
    if (!node || !runs_on(job, request->number, node_name(node))) {
        return refuse_with_detail(problem, PROBLEM_JOB_NOT_RUNNING, "that step does not run on that node");
    }
    return node_is_responding(node) ||
           refuse_with_detail(problem, PROBLEM_NODES_UNAVAILABLE, "%s does not respond", node_name(node));
}

const node_entry_t *refer_step_usage(call_t *call, const usage_query_t *request, referral_t *referral) {
    const job_entry_t *job = job_table_find(&call->cluster->jobs, request->job_id);
    const node_entry_t *node = node_table_find(&call->cluster->nodes, text_or(request->node, ""));
    if (!check(call, request, job, node)) {
        return NULL;
    }
    referral->question = record_pack(step_id_type(), &(step_id_t){job->id, job_record(job)->restarts, request->number});
    return node;
}
