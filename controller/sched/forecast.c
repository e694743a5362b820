#include "controller/sched/forecast.h"

#include "controller/sched/queue.h"

static const int64_t UNLIMITED_JOBS_LIFE_MS = 365LL * 24 * 60 * MS_PER_MINUTE; // as Slurm assumes

typedef struct {
    cluster_t *cluster;
    int64_t time_ms;
} moment_t;

static int64_t leaves_at_ms(cluster_t *cluster, const claim_t *claim) {
    const job_t *job = &job_table_find(&cluster->jobs, claim->job_id)->record;
    int64_t limit_ms = job_is_under_way(job) ? job_limit_time_ms(job, cluster->now_ms) : cluster->now_ms;
    return MAX(limit_ms ? limit_ms : job->start_time_ms + UNLIMITED_JOBS_LIFE_MS, cluster->now_ms + 1);
}

static room_t room_at(const node_entry_t *node, const partition_t *partition, const void *context) {
    const moment_t *moment = context;
    room_t room = room_when_idle(node, partition, NULL);
    EACH(claim, node->ledger.claims) {
        if (leaves_at_ms(moment->cluster, claim) > moment->time_ms) {
            load_t load = claim->suspended ? load_when_suspended(&claim->load) : claim->load;
            room_take(&room, &load);
        }
    }
    return room;
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

// Room only grows with time, so the first moment at which the demand fits is found by halving.
static forecast_t forecast_in(cluster_t *cluster, const job_request_t *request, const partition_entry_t *partition) {
    demand_t demand = demand_of(cluster, request, &partition->story.current);
    AUTO(candidates_clear) candidates_t candidates = candidates_find(cluster, &demand, partition);
    int64_t earliest_ms = MAX(cluster->now_ms, request->begin_time_ms);
    AUTO_ARRAY int64_t *times = NULL;
    arrput(times, earliest_ms);
    EACH(node, candidates.nodes) {
        EACH(claim, (*node)->ledger.claims) {
            int64_t time_ms = leaves_at_ms(cluster, claim);
            arrput(times, MAX(time_ms, earliest_ms));
        }
    }
    array_sort(times, compare_times);
    moment_t moment = {.cluster = cluster};
    ptrdiff_t low = 0;
    for (ptrdiff_t high = arrlen(times) - 1; low < high;) {
        ptrdiff_t middle = (low + high) / 2;
        moment.time_ms = times[middle];
        if (placement_exists(&demand, &candidates, (view_t){room_at, &moment, NULL})) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    moment.time_ms = times[low];
    return (forecast_t){moment.time_ms, partition, place(&demand, &candidates, (view_t){room_at, &moment, NULL})};
}

bool forecast_start(cluster_t *cluster, const job_request_t *request, forecast_t *forecast) {
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, request);
    EACH(partition, partitions) {
        if (partition_objection(cluster, request, &(*partition)->story.current)) {
            continue;
        }
        AUTO(forecast_clear) forecast_t here = forecast_in(cluster, request, *partition);
        if (here.portions && (!forecast->portions || here.start_time_ms < forecast->start_time_ms)) {
            forecast_clear(forecast);
            *forecast = TAKE(here);
        }
    }
    return forecast->portions;
}

void forecast_clear(forecast_t *forecast) {
    arrfree(forecast->portions);
}
