#include "controller/state/statistics.h"

#include "common/limits.h"

int64_t statistics_now_us(const cluster_t *cluster) {
    return cluster->world.stopwatch_us ? cluster->world.stopwatch_us() : 0;
}

static int64_t *tally_of_ending(job_tally_t *jobs, job_state_t state) {
    if (state == JOB_COMPLETED) {
        return &jobs->completed;
    }
    return state == JOB_CANCELLED ? &jobs->cancelled : &jobs->failed;
}

void statistics_count_job(cluster_t *cluster, const job_entry_t *job, topic_t topic) {
    job_tally_t *jobs = &cluster->statistics.jobs;
    if (topic == TOPIC_JOB_SUBMITTED) {
        jobs->submitted += job->task_count;
    } else if (topic == TOPIC_JOB_STARTED) {
        jobs->started++;
    } else if (topic == TOPIC_JOB_ENDED) {
        *tally_of_ending(jobs, job_record(job)->state) += job->task_count;
    }
}

static void count_under(request_tally_t **tallies, size_t most, const char *name, int64_t uid, int64_t elapsed_us) {
    EACH(tally, *tallies) {
        if (tally->uid == uid && text_equal(tally->name, name)) {
            tally->count++;
            tally->total_us += elapsed_us;
            return;
        }
    }
    if (arrlenu(*tallies) < most) {
        arrput(*tallies, ((request_tally_t){text_copy(name), uid, 1, elapsed_us}));
    }
}

void statistics_count_request(cluster_t *cluster, const char *verb, int64_t uid, int64_t start_us) {
    int64_t elapsed_us = statistics_now_us(cluster) - start_us;
    count_under(&cluster->statistics.by_verb, SIZE_MAX, verb, 0, elapsed_us);
    count_under(&cluster->statistics.by_user, MAX_COUNTED_USERS, NULL, uid, elapsed_us);
}

void statistics_time_cycles(cluster_t *cluster, int64_t earlier_count, int64_t start_us) {
    cycle_tally_t *cycles = &cluster->statistics.cycles;
    if (cycles->count > earlier_count) {
        int64_t elapsed_us = statistics_now_us(cluster) - start_us;
        cycles->total_us += elapsed_us;
        cycles->last_us = elapsed_us / (cycles->count - earlier_count);
        cycles->max_us = MAX(cycles->max_us, cycles->last_us);
        cycles->last_time_ms = cluster->now_ms;
    }
}
