#include "common/protocol/history.h"

// An attempt ends as PENDING both when it is requeued while it runs, and when it is requeued after its end.
const char *history_state(const job_t *job) {
    if (job->state != JOB_PENDING || !job->end_time_ms) {
        return job_state_name(job->state);
    }
    return job->stopped_by == STOP_NODE_FAILURE ? job_state_name(JOB_NODE_FAIL) : STATE_REQUEUED;
}

const char *history_account(const job_t *job) {
    return text_or(job->request.account, job->uid == 0 ? "root" : "");
}

const char *history_qos(const job_t *job) {
    return text_or(job->request.qos, "normal");
}

const char *history_partition(const job_t *job) {
    return text_or(job->partition, job->request.partition);
}

const char *history_reservation(const job_t *job) {
    return job->shares ? job->reservation : job->request.reservation;
}

const char *history_flag(const job_t *job) {
    const char *pass = job->backfilled ? "SchedBackfill" : "SchedMain";
    return job->shares ? pass : NULL;
}

int64_t history_eligible_time_ms(const job_t *job) {
    bool awaits_its_time = !job->eligible_time_ms && !job->start_time_ms && !job->hold && !job->dependencies;
    return awaits_its_time ? job->request.begin_time_ms : job->eligible_time_ms;
}
