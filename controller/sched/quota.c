#include "controller/sched/quota.h"

void bar_clear(bar_t *bar) {
    free(TAKE(bar->reason));
    free(TAKE(bar->sentence));
}

bool quota_bars(cluster_t *cluster, const job_t *job, const partition_t *partition, const share_t *shares, bar_t *bar) {
    return false;
}
