#include "controller/state/review.h"

#include "controller/state/dependencies.h"
#include "controller/state/lifecycle.h"
#include "controller/state/orders.h"
#include "controller/state/partitions.h"
#include "controller/state/steps.h"

// The earlier of two times that lie ahead; 0 stands for none.
static int64_t sooner(const cluster_t *cluster, int64_t a_ms, int64_t b_ms) {
    a_ms = a_ms > cluster->now_ms ? a_ms : 0;
    b_ms = b_ms > cluster->now_ms ? b_ms : 0;
    return a_ms && b_ms ? MIN(a_ms, b_ms) : MAX(a_ms, b_ms);
}

static bool is_due(const cluster_t *cluster, int64_t time_ms) {
    return time_ms && time_ms <= cluster->now_ms;
}

bool job_is_throttled(const job_entry_t *job) {
    int64_t throttle = job->array && job->array->throttled ? job_glance(job).array.throttle : 0;
    return throttle && job->array->tally.in_phase[PHASE_ACTIVE] >= throttle;
}

static void spread_news(cluster_t *cluster, job_entry_t *job) {
    job->phase_is_news = false;
    dependencies_tell_of(cluster, job);
    if (job->array && job->array->throttled) {
        job_entry_t *sibling = NULL;
        TAILQ_FOREACH(sibling, &job->array->waiting, in_array) {
            job_table_touch(&cluster->jobs, sibling);
        }
    }
}

// Each of these returns when the job should next be looked at, or 0. A change touches it again anyway.

static int64_t review_waiting(cluster_t *cluster, job_entry_t *job) {
    const job_t *record = job_record(job);
    preference_t kill = record->request.kill_on_invalid_dependency;
    int64_t latest_start_ms = request_latest_start_ms(&record->request);
    int64_t recheck_ms = 0;
    bool changed = dependencies_update(cluster, job, &recheck_ms);
    if (dependencies_can_never_be_met(record) &&
        (kill ? kill == PREFER_YES : cluster->conf.settings.kill_invalid_dependents)) {
        job_withdraw(cluster, job, JOB_CANCELLED, "DependencyNeverSatisfied");
    } else if (latest_start_ms && latest_start_ms < cluster->now_ms) {
        job_withdraw(cluster, job, JOB_DEADLINE, "DeadLine");
    } else if (changed || job_is_eligible(record, cluster->now_ms) != (record->eligible_time_ms != 0)) {
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    }
    return sooner(cluster, sooner(cluster, recheck_ms, record->request.begin_time_ms), latest_start_ms + 1);
}

// A job whose node has no session may long have ended. Registration touches it once that is known.
static int64_t review_running(cluster_t *cluster, job_entry_t *job) {
    job_t *record = job_record(job);
    const job_request_t *request = &record->request;
    int64_t limit_ms = job_limit_time_ms(record, cluster->now_ms);
    if (job_shown_state(record) != JOB_RUNNING || !limit_ms ||
        !node_table_find(&cluster->nodes, record->shares[0].node)->session) {
        return 0;
    }
    int64_t grace_minutes = partition_over_time_minutes(cluster, record->partition);
    int64_t stop_ms = grace_minutes == UNLIMITED ? 0 : limit_ms + grace_minutes * MS_PER_MINUTE;
    int64_t warning_ms = 0;
    if (request->warning_signal && !record->warned && job_stage(record) == STAGE_READY) {
        int64_t earliest_ms = record->start_time_ms + MS_PER_S; // a script needs a moment to set its trap
        warning_ms = MAX(limit_ms - request->warning_lead_s * MS_PER_S, earliest_ms);
    }
    if (is_due(cluster, warning_ms)) {
        signal_target_t target = request->warning_to_batch ? SIGNAL_BATCH : SIGNAL_STEPS;
        order_job_processes(cluster, job,
                            (order_t){.kind = ORDER_SIGNAL, .signal = request->warning_signal, .target = target});
        record->warned = true;
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    } else if (is_due(cluster, stop_ms)) {
        job_stop(cluster, job, STOP_TIME_LIMIT);
    }
    return sooner(cluster, warning_ms, stop_ms);
}

static int64_t review_active(cluster_t *cluster, job_entry_t *job) {
    if (job_is_under_way(job_record(job)) && is_due(cluster, job_record(job)->grace_end_ms)) {
        job_stop(cluster, job, STOP_PREEMPTION);
        return 0;
    }
    return sooner(cluster, review_running(cluster, job), job_record(job)->grace_end_ms);
}

// Whole seconds, so that jobs leave in groups.
static int64_t retirement_time_ms(const cluster_t *cluster, const job_t *job) {
    int64_t age_s = cluster->conf.settings.min_job_age_s;
    return age_s ? (job->end_time_ms / MS_PER_S + 1 + age_s) * MS_PER_S : 0;
}

static void retire(cluster_t *cluster, job_entry_t *job) {
    int64_t id = job->id;
    int64_t family_id = job_family_id(job_record(job));
    cluster->world.retire_job(cluster->world.context, id);
    job_table_remove(&cluster->jobs, job);
    if (id != family_id) {
        dependencies_forget(cluster, id);
    }
    if (!job_table_find_array(&cluster->jobs, family_id)) {
        dependencies_forget(cluster, family_id);
        cluster->world.drop_contents(cluster->world.context, family_id, cluster->conf.settings.kept_contents);
    }
}

bool job_review(cluster_t *cluster, job_entry_t *job) {
    if (job->has_unannounced_news) {
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    }
    if (job->phase_is_news) {
        spread_news(cluster, job);
    }
    int64_t alarm_ms = 0;
    if (job->phase == PHASE_WAITING) {
        alarm_ms = review_waiting(cluster, job);
    } else if (job->phase == PHASE_ACTIVE) {
        alarm_ms = sooner(cluster, steps_review(cluster, job), review_active(cluster, job));
    } else {
        alarm_ms = retirement_time_ms(cluster, job_record(job));
        if (is_due(cluster, alarm_ms)) {
            retire(cluster, job);
            return false;
        }
    }
    job_table_set_alarm(&cluster->jobs, job, alarm_ms);
    return true;
}
