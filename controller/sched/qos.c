#include "controller/sched/qos.h"

const qos_t *job_qos(const cluster_t *cluster, const job_t *job) {
    return NULL;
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
