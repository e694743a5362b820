// job.cancel, which also sends signals
#include <signal.h>

#include "controller/requests/selection.h"
#include "controller/sched/reason.h"
#include "controller/state/lifecycle.h"
#include "controller/state/orders.h"

// As in Slurm, SIGKILL for the whole job or its steps is a cancellation.
static bool is_cancellation(const cancel_request_t *request) {
    return !request->signal || (request->signal == SIGKILL && request->target != SIGNAL_BATCH);
}

static bool check(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    const job_t *record = job_record(job);
    bool will_come_back = record->stopped_by != STOP_CANCEL && record->stopped_by != STOP_TIME_LIMIT;
    if (job_state_is_final(record->state) ||
        !(is_cancellation(request) ? will_come_back : record->stopped_by == STOP_NONE)) {
        return refuse(problem, PROBLEM_JOB_ENDED);
    }
    return is_cancellation(request) || job_stage(record) == STAGE_READY || refuse(problem, PROBLEM_JOB_PENDING);
}

static void apply(call_t *call, job_entry_t *job, const void *untyped) {
    const cancel_request_t *request = untyped;
    if (!is_cancellation(request)) {
        order_job_processes(call->cluster, job,
                            (order_t){.kind = ORDER_SIGNAL, .signal = request->signal, .target = request->target});
        return;
    }
    job_record(job)->cancel_requested = true;
    job_record(job)->cancel_uid = call->sender->uid;
    if (job_record(job)->state == JOB_PENDING) {
        job_withdraw(call->cluster, job, JOB_CANCELLED, job_own_obstacle(call->cluster, job));
    } else {
        job_stop(call->cluster, job, STOP_CANCEL);
    }
}

bool handle_job_cancel(call_t *call, const cancel_request_t *request, job_outcome_t *reply) {
    if (request->signal < 0 || request->signal >= NSIG) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "there is no such signal");
    }
    return act_on_jobs(call, &request->filter,
                       &(action_t){PROBLEM_DENIED, check, apply, .is_open_to_coordinators = true}, request, reply);
}
