// job.await and job.finish
#include "controller/requests/allocations.h"

#include <signal.h>

#include "controller/sched/reason.h"
#include "controller/state/job_variables.h"
#include "controller/state/leases.h"
#include "controller/state/lifecycle.h"

job_entry_t *find_own_job(call_t *call, int64_t job_id) {
    job_entry_t *job = job_table_find(&call->cluster->jobs, job_id);
    if (!job || !call_may_enter(call, job_record(job))) {
        problem_set(call->problem, job ? PROBLEM_DENIED : PROBLEM_INVALID_JOB, NULL,
                    job ? text_copy("only the job's owner may run anything in it") : NULL);
        return NULL;
    }
    return job;
}

lease_t lease_of_sender(const sender_t *sender, int64_t start_ticks) {
    return (lease_t){.held = true, .host = text_copy(sender->host), .pid = sender->pid, .start_ticks = start_ticks};
}

bool handle_job_await(call_t *call, const job_wait_t *request, job_news_t *reply) {
    job_entry_t *job = find_own_job(call, request->job_id);
    if (!job) {
        return false;
    }
    const job_t *record = job_record(job);
    const settings_t *settings = &call->cluster->conf.settings;
    leases_watch(call->cluster, record->id, NO_STEP);
    reply->stage = job_stage(record);
    reply->state = record->state;
    if (reply->stage == request->known) {
        call->awaited = (awaited_t){record->id, NO_STEP};
        return true;
    }
    reply->reason = job_reason(call->scheduler, job);
    reply->node_list = job_node_list(record, false);
    reply->variables = reply->stage == STAGE_READY ? allocation_variables(record, settings) : NULL;
    reply->settings = launch_settings_copy(&settings->launch);
    return true;
}

bool handle_job_finish(call_t *call, const job_finish_t *request, nothing_t *reply) {
    job_entry_t *job = find_own_job(call, request->job_id);
    if (!job) {
        return false;
    }
    if (!job_record(job)->interactive) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "the job ends with its script");
    }
    if (request->exit_code < 0 || request->exit_code > UINT8_MAX || request->exit_signal < 0 ||
        request->exit_signal >= NSIG) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "no process ends like that");
    }
    if (job_stage(job_record(job)) != STAGE_READY) {
        return refuse(call->problem,
                      job_stage(job_record(job)) == STAGE_OVER ? PROBLEM_JOB_ENDED : PROBLEM_JOB_PENDING);
    }
    job_finish(call->cluster, job,
               &(step_result_t){.exit_code = request->exit_code, .exit_signal = request->exit_signal});
    return true;
}
