#include "controller/sched/priority.h"

#include <inttypes.h>

static const int64_t FIRST_JOBS_PRIORITY = 4294901759; // where Slurm starts

int64_t job_priority(const cluster_t *cluster, const job_t *job) {
    if (job->hold != HOLD_NONE) {
        return 0;
    }
    if (job->request.priority) {
        return job->request.priority;
    }
    int64_t priority =
        FIRST_JOBS_PRIORITY - (job_family_id(job) - cluster->conf.settings.first_job_id) - job->request.nice;
    return MIN(MAX(priority, LOWEST_PRIORITY), HIGHEST_PRIORITY);
}

char *job_priority_sentence(const cluster_t *cluster, const job_t *job) {
    return text_format("Its priority is %" PRId64 ": jobs are served in the order of submission.",
                       job_priority(cluster, job));
}

int rank_compare(const rank_t *a, const rank_t *b) {
    if (a->tier != b->tier) {
        return COMPARE(b->tier, a->tier);
    }
    if (a->priority != b->priority) {
        return COMPARE(b->priority, a->priority);
    }
    return a->family_id != b->family_id ? COMPARE(a->family_id, b->family_id) : COMPARE(a->first_task, b->first_task);
}
