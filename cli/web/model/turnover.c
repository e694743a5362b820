#include "cli/web/model/turnover.h"

#include "common/base/utf8.h"
#include "common/protocol/job_facts.h"

const double wait_bounds_s[WAIT_BOUND_COUNT] = {0.01, 0.1, 1, 10, 60, 300, 900, 3600, 14400, 43200, 86400, 604800};

static partition_turnover_t *counts_of(turnover_t *turnover, const char *partition) {
    AUTO_FREE char *name = utf8_repair(partition);
    if (!turnover->partitions) {
        sh_new_strdup(turnover->partitions);
    }
    if (shgeti(turnover->partitions, name) < 0) {
        shputs(turnover->partitions, (partition_turnover_t){.key = name});
    }
    return shgetp(turnover->partitions, name);
}

void turnover_expect(turnover_t *turnover, const char *partition) {
    counts_of(turnover, partition);
}

void turnover_count_start(turnover_t *turnover, const char *partition, const job_t *job) {
    partition_turnover_t *counts = counts_of(turnover, partition);
    int64_t waited_ms = MAX(0, job->start_time_ms - MAX(job->eligible_time_ms, job->submit_time_ms));
    counts->starts++;
    counts->waited_ms += waited_ms;
    for (size_t bound = 0; bound < WAIT_BOUND_COUNT; bound++) {
        counts->starts_within[bound] += (double)waited_ms / MS_PER_S <= wait_bounds_s[bound];
    }
}

void turnover_count_ends(turnover_t *turnover, const char *partition, job_state_t state, int64_t task_count) {
    counts_of(turnover, partition)->ends[state] += task_count;
}

void turnover_clear(turnover_t *turnover) {
    shfree(turnover->partitions);
}
