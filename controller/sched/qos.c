#include "controller/sched/qos.h"

const qos_t *job_qos(const cluster_t *cluster, const job_t *job) {
    return book_qos(&cluster->accounts.book, job->request.qos);
}

bool qos_preempts_any(const cluster_t *cluster, const job_t *job) {
    const qos_t *qos = job_qos(cluster, job);
    return qos && arrlen(qos->preempts) > 0;
}

bool qos_may_preempt(const cluster_t *cluster, const job_t *job, const job_t *victim) {
    const qos_t *own = job_qos(cluster, job);
    const qos_t *other = job_qos(cluster, victim);
    return own && other && texts_contain(own->preempts, other->name);
}

int64_t qos_count_beneath(const cluster_t *cluster, const job_t *job) {
    if (cluster->conf.settings.scheduling.preempt_type != PREEMPT_BY_QOS || !qos_preempts_any(cluster, job)) {
        return 0;
    }
    AUTO_ARRAY const qos_t **reached = book_qos_beneath(&cluster->accounts.book, job_qos(cluster, job));
    return arrlen(reached);
}

partition_t qos_lift_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    const qos_t *qos = book_qos(&cluster->accounts.book, request->qos);
    partition_t lifted = *partition;
    lifted.max_time_minutes = qos_has_flag(qos, QOS_PARTITION_TIME_LIMIT) ? 0 : lifted.max_time_minutes;
    lifted.min_nodes = qos_has_flag(qos, QOS_PARTITION_MIN_NODES) ? 0 : lifted.min_nodes;
    lifted.max_nodes = qos_has_flag(qos, QOS_PARTITION_MAX_NODES) ? 0 : lifted.max_nodes;
    return lifted;
}
