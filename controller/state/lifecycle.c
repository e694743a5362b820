#include "controller/state/lifecycle.h"

#include <assert.h>
#include <signal.h>

#include "controller/state/charges.h"
#include "controller/state/licenses.h"
#include "controller/state/node_service.h"
#include "controller/state/orders.h"
#include "controller/state/statistics.h"
#include "controller/state/steps.h"

bool job_is_eligible(const job_t *job, int64_t now_ms) {
    return job->hold == HOLD_NONE && arrlen(job->dependencies) == 0 && job->request.begin_time_ms <= now_ms;
}

job_stage_t job_stage(const job_t *job) {
    if (!job_is_under_way(job)) {
        return job->state == JOB_PENDING ? STAGE_QUEUED : STAGE_OVER;
    }
    return job_find_step(job, STEP_PROLOG, NULL) ? STAGE_PREPARING : STAGE_READY;
}

void job_announce(cluster_t *cluster, job_entry_t *job, topic_t topic) {
    job_t *record = job_record(job);
    if (job_phase(record) == PHASE_WAITING) {
        int64_t since_ms = record->eligible_time_ms ? record->eligible_time_ms : cluster->now_ms;
        record->eligible_time_ms = job_is_eligible(record, cluster->now_ms) ? since_ms : 0;
        record->accrue_time_ms = record->eligible_time_ms ? record->accrue_time_ms : 0;
    }
    job->has_unannounced_news = false;
    job_table_reindex(&cluster->jobs, job);
    licenses_follow(cluster, job);
    charge_follow(cluster, job);
    if (job->phase == PHASE_WAITING && job->charge.payer) {
        record->association_id = job->charge.payer->record.id;
    }
    statistics_count_job(cluster, job, topic);
    cluster->world.save_job(cluster->world.context, topic, record);
}

static bool may_pass(job_state_t from, job_state_t to) {
    switch (from) {
    case JOB_PENDING:
        return to == JOB_RUNNING || to == JOB_CANCELLED || to == JOB_DEADLINE;
    case JOB_RUNNING:
    case JOB_SUSPENDED:
        return to != from && to != JOB_COMPLETING && to != JOB_DEADLINE;
    default:
        return to == JOB_PENDING;
    }
}

// The one place where a job's state changes, and its times with it.
static void enter_state(job_t *job, job_state_t state, int64_t at_ms) {
    assert(may_pass(job->state, state));
    at_ms = job->stop_time_ms ? MIN(at_ms, job->stop_time_ms) : at_ms;
    at_ms = MAX(at_ms, MAX(job->start_time_ms, job->suspend_time_ms)); // clocks can go back
    if (job->state == JOB_SUSPENDED) {
        job->suspended_ms += at_ms - job->suspend_time_ms;
    }
    if (job->state == JOB_SUSPENDED || state == JOB_SUSPENDED) {
        job->suspend_time_ms = at_ms;
    }
    if (job->state == JOB_PENDING && !job->start_time_ms) { // one that never runs starts and ends at once, as in Slurm
        job->start_time_ms = at_ms;
    }
    if (state != JOB_RUNNING && state != JOB_SUSPENDED && !job->end_time_ms) {
        job->end_time_ms = at_ms;
    }
    job->state = state;
}

static node_entry_t *node_of(cluster_t *cluster, const char *name) {
    node_entry_t *node = node_table_find(&cluster->nodes, name);
    assert(node); // a node is kept for as long as a job holds any of it
    return node;
}

void job_claim_shares(cluster_t *cluster, job_entry_t *job) {
    EACH(share, job_record(job)->shares) {
        if (!share->released) {
            node_entry_t *node = node_of(cluster, share->node);
            ledger_claim(&node->ledger, job_record(job), share);
            node_table_note_vacancy(&cluster->nodes, node);
        }
    }
    licenses_follow(cluster, job);
}

// For a job that has been suspended or has stopped being so.
static void renew_claims(cluster_t *cluster, job_entry_t *job) {
    EACH(share, job_record(job)->shares) {
        if (!share->released) {
            ledger_release(&node_of(cluster, share->node)->ledger, job_record(job));
        }
    }
    job_claim_shares(cluster, job);
    cluster->room_changes++;
}

static void release_share(cluster_t *cluster, const job_t *job, share_t *share) {
    node_entry_t *node = node_of(cluster, share->node);
    ledger_release(&node->ledger, job);
    node_table_note_vacancy(&cluster->nodes, node);
    node->last_busy_time_ms = cluster->now_ms;
    share->released = true;
    cluster->room_changes++;
}

static void launch_step(cluster_t *cluster, job_t *job, int64_t number, const char *node, char ***common) {
    own_step_t step = {
        .number = number, .node = text_copy(node), .incarnation = text_copy(node_of(cluster, node)->incarnation)};
    arrput(job->steps, step);
    job->script_time_ms = number == STEP_BATCH ? cluster->now_ms : job->script_time_ms;
    order_launch(cluster, job, &step, common);
}

static void launch_script(cluster_t *cluster, job_t *job) {
    if (!job->interactive) {
        AUTO_TEXTS char **common = NULL;
        launch_step(cluster, job, STEP_BATCH, job->shares[0].node, &common);
    }
}

static void remove_step(job_t *job, own_step_t *step) {
    ptrdiff_t index = step - job->steps;
    own_step_clear(step);
    arrdel(job->steps, index);
}

void job_start(cluster_t *cluster, job_entry_t *job, allocation_t *allocation) {
    job_t *record = job_record(job);
    assert(job->phase == PHASE_WAITING && job->task_count == 1);
    enter_state(record, JOB_RUNNING, cluster->now_ms);
    record->shares = TAKE(allocation->shares);
    record->memory_per_cpu_mb = allocation->memory_per_cpu_mb;
    text_set(&record->partition, allocation->partition);
    charge_stamp(cluster, record);
    text_set(&record->reservation, allocation->reservation);
    record->request.time_limit_minutes = allocation->time_limit_minutes;
    record->start_priority = allocation->priority;
    record->backfilled = allocation->backfilled;
    job_claim_shares(cluster, job);

    int64_t *limit = &record->request.time_limit_minutes;
    if (record->request.deadline_ms) {
        int64_t minutes_left = MAX(1, (record->request.deadline_ms - cluster->now_ms) / MS_PER_MINUTE);
        *limit = *limit == UNLIMITED ? minutes_left : MIN(*limit, minutes_left);
    }
    if (!cluster->conf.settings.node.prologs) {
        launch_script(cluster, record);
    } else {
        AUTO_TEXTS char **common = NULL;
        EACH(share, record->shares) {
            launch_step(cluster, record, STEP_PROLOG, share->node, &common);
        }
    }
    job_announce(cluster, job, TOPIC_JOB_STARTED);
}

// Leaves what the job is, and clears what happened to it.
static void begin_next_attempt(cluster_t *cluster, job_t *job) {
    cluster->world.save_attempt(cluster->world.context, job);
    job_t next = {
        .id = job->id,
        .uid = job->uid,
        .gid = job->gid,
        .user = TAKE(job->user),
        .group = TAKE(job->group),
        .request = TAKE(job->request),
        .array = TAKE(job->array),
        .hold = job->hold,
        .dependencies = TAKE(job->dependencies),
        .any_dependency = job->any_dependency,
        .admin_comment = TAKE(job->admin_comment),
        .restarts = job->restarts + 1,
        .submit_time_ms = cluster->now_ms,
    };
    job_clear(job);
    *job = next;
}

// For a job whose script is over.
static void announce_aftermath(cluster_t *cluster, job_entry_t *job, topic_t topic) {
    if (job_phase(job_record(job)) == PHASE_WAITING) {
        begin_next_attempt(cluster, job_record(job));
    }
    job_announce(cluster, job, topic);
}

// For news from one of a job's nodes. It is announced at the job's review, before the same commit, together with that
// from the others: a wide job's record is too large to store once for each.
static void announce_soon(cluster_t *cluster, job_entry_t *job) {
    job->has_unannounced_news = true;
    job_table_touch(&cluster->jobs, job);
}

static void announce_release(cluster_t *cluster, job_entry_t *job) {
    if (job_phase(job_record(job)) == PHASE_ACTIVE) {
        announce_soon(cluster, job);
    } else {
        announce_aftermath(cluster, job, TOPIC_JOB_RELEASED);
    }
}

typedef struct {
    job_state_t state;
    const char *reason;
} outcome_t;

static outcome_t outcome_of(const job_t *job) {
    bool may_requeue = job->request.requeue == PREFER_YES;
    switch (job->stopped_by) {
    case STOP_CANCEL:
        return (outcome_t){JOB_CANCELLED, NULL};
    case STOP_TIME_LIMIT:
        return (outcome_t){JOB_TIMEOUT, "TimeLimit"};
    case STOP_REQUEUE:
        return (outcome_t){job->interactive ? JOB_CANCELLED : JOB_PENDING, NULL};
    case STOP_PREEMPTION:
        return (outcome_t){may_requeue && job->preempt_mode == PREEMPT_REQUEUE ? JOB_PENDING : JOB_PREEMPTED, NULL};
    case STOP_NODE_FAILURE:
        return (outcome_t){may_requeue ? JOB_PENDING : JOB_NODE_FAIL, "NodeDown"};
    case STOP_OUT_OF_MEMORY:
        return (outcome_t){JOB_OUT_OF_MEMORY, "OutOfMemory"};
    case STOP_SHUTDOWN:
        return (outcome_t){may_requeue ? JOB_PENDING : JOB_CANCELLED, NULL};
    case STOP_NONE:
        break;
    }
    if (!text_is_empty(job->failure) || job->exit_signal) { // Slurm has one word for both
        return (outcome_t){JOB_FAILED, "JobLaunchFailure"};
    }
    return job->exit_code ? (outcome_t){JOB_FAILED, "NonZeroExitCode"} : (outcome_t){JOB_COMPLETED, NULL};
}

// Gives a share of an attempt that is over to its epilog, or back, unless tasks still run there. False if they do.
static bool wind_up(cluster_t *cluster, job_entry_t *job, share_t *share, char ***common) {
    if (share->released || steps_run_on(job, share->node)) {
        return false;
    }
    if (cluster->conf.settings.node.epilogs) {
        launch_step(cluster, job_record(job), STEP_EPILOG, share->node, common);
    } else {
        release_share(cluster, job_record(job), share);
    }
    return true;
}

// The script has ended, or will never run.
static void conclude(cluster_t *cluster, job_entry_t *job, int64_t at_ms) {
    job_t *record = job_record(job);
    outcome_t outcome = outcome_of(record);
    bool was_suspended = record->state == JOB_SUSPENDED;
    enter_state(record, outcome.state, at_ms);
    text_set(&record->end_reason, outcome.reason);
    if (was_suspended) {
        renew_claims(cluster, job);
    }
    steps_stop_all(cluster, job, record->stopped_by ? record->stopped_by : STOP_CANCEL);
    AUTO_TEXTS char **common = NULL;
    EACH(share, record->shares) {
        wind_up(cluster, job, share, &common);
    }
    announce_aftermath(cluster, job, outcome.state == JOB_PENDING ? TOPIC_JOB_REQUEUED : TOPIC_JOB_ENDED);
}

// For a running or suspended job that has one step fewer, or a new cause to stop.
static void move_on(cluster_t *cluster, job_entry_t *job) {
    job_t *record = job_record(job);
    if (arrlen(record->steps) == 0 && record->stopped_by != STOP_NONE) {
        conclude(cluster, job, cluster->now_ms);
        return;
    }
    if (arrlen(record->steps) == 0) {
        launch_script(cluster, record);
    }
    job_announce(cluster, job, TOPIC_JOB_UPDATED);
}

// A prolog is left to finish, as the epilog that follows it may count on that.
void job_stop(cluster_t *cluster, job_entry_t *job, stop_cause_t cause) {
    job_t *record = job_record(job);
    bool overrides = cause == STOP_CANCEL || (cause == STOP_REQUEUE && record->stopped_by != STOP_CANCEL);
    if (record->stopped_by == STOP_NONE || overrides) {
        record->stopped_by = cause;
        record->stop_time_ms = record->stop_time_ms ? record->stop_time_ms : cluster->now_ms;
        steps_stop_all(cluster, job, cause);
        order_batch_step(cluster, record,
                         (order_t){.kind = ORDER_STOP, .cause = cause, .has_sruns = arrlen(job->steps)});
    }
    move_on(cluster, job);
}

void job_withdraw(cluster_t *cluster, job_entry_t *job, job_state_t state, const char *reason) {
    enter_state(job_record(job), state, cluster->now_ms);
    text_set(&job_record(job)->end_reason, reason);
    job_announce(cluster, job, TOPIC_JOB_ENDED);
}

void job_revive(cluster_t *cluster, job_entry_t *job) {
    enter_state(job_record(job), JOB_PENDING, cluster->now_ms);
    announce_aftermath(cluster, job, TOPIC_JOB_REQUEUED);
}

static void pause_or_continue(cluster_t *cluster, job_entry_t *job, job_state_t state) {
    enter_state(job_record(job), state, cluster->now_ms);
    renew_claims(cluster, job);
    order_job_processes(cluster, job, run_state_order(job_record(job)));
    job_announce(cluster, job, state == JOB_SUSPENDED ? TOPIC_JOB_SUSPENDED : TOPIC_JOB_RESUMED);
}

void job_suspend(cluster_t *cluster, job_entry_t *job) {
    pause_or_continue(cluster, job, JOB_SUSPENDED);
}

void job_resume(cluster_t *cluster, job_entry_t *job) {
    job_record(job)->preempt_mode =
        job_awaits_its_cpus(job_record(job)) ? PREEMPT_AS_CLUSTER : job_record(job)->preempt_mode;
    pause_or_continue(cluster, job, JOB_RUNNING);
}

void job_preempt(cluster_t *cluster, job_entry_t *job, preempt_mode_t mode, int64_t grace_s) {
    job_t *record = job_record(job);
    record->preempt_mode = mode;
    record->preempt_time_ms = cluster->now_ms;
    if (mode == PREEMPT_SUSPEND) {
        job_suspend(cluster, job);
    } else if (grace_s && record->state == JOB_RUNNING) {
        record->grace_end_ms = cluster->now_ms + grace_s * MS_PER_S;
        order_job_processes(cluster, job, (order_t){.kind = ORDER_SIGNAL, .signal = SIGTERM, .target = SIGNAL_STEPS});
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    } else {
        job_stop(cluster, job, STOP_PREEMPTION);
    }
}

// A script that ended by itself before the order to stop reached it keeps its own outcome, unless a person gave it.
static void script_ended(cluster_t *cluster, job_entry_t *job, const step_result_t *result) {
    job_t *record = job_record(job);
    if (record->stopped_by != STOP_CANCEL && record->stopped_by != STOP_REQUEUE) {
        bool heeded_warning = record->grace_end_ms && result->stopped_by == STOP_NONE;
        record->stopped_by = heeded_warning ? STOP_PREEMPTION : result->stopped_by;
    }
    text_set(&record->failure, result->failure);
    record->exit_code = record->failure && !result->exit_code ? EXIT_FAILURE : result->exit_code;
    record->exit_signal = result->exit_signal;
    arrfree(record->script_usage);
    array_put_snugly(record->script_usage, result->usage);
    if (!record->stopped_by && record->step_ran_out_of_memory && (record->exit_code || record->exit_signal)) {
        record->stopped_by = STOP_OUT_OF_MEMORY;
    }
    conclude(cluster, job, cluster->now_ms - MIN(MAX(result->age_ms, 0), cluster->now_ms));
}

void job_finish(cluster_t *cluster, job_entry_t *job, const step_result_t *result) {
    script_ended(cluster, job, result);
}

void job_step_started(cluster_t *cluster, job_entry_t *job, const step_t *step) {
    job_record(job)->step_count += step->number >= 0;
    job_announce(cluster, job, TOPIC_JOB_UPDATED);
}

// Returns whether the job's record has changed.
static bool note_outcome_of_step(job_t *job, const step_t *step) {
    bool is_worse = exit_status_of(step->exit_code, step->exit_signal) >
                    exit_status_of(job->derived_exit_code, job->derived_exit_signal);
    if (is_worse) {
        job->derived_exit_code = step->exit_code;
        job->derived_exit_signal = step->exit_signal;
    }
    job->step_ran_out_of_memory |= step->state == JOB_OUT_OF_MEMORY;
    return is_worse || step->state == JOB_OUT_OF_MEMORY;
}

void job_tasks_ended(cluster_t *cluster, job_entry_t *job, node_entry_t *node, const step_t *ended) {
    job_t *record = job_record(job);
    bool has_changed = ended && note_outcome_of_step(record, ended);
    if (record->end_time_ms) {
        AUTO_TEXTS char **common = NULL;
        if (wind_up(cluster, job, job_find_share(record, node_name(node)), &common) || has_changed) {
            announce_release(cluster, job);
        }
    } else if (ended && ended->wishes.sole) {
        record->cancel_requested = ended->stopped_by == STOP_CANCEL;
        record->cancel_uid = record->cancel_requested ? record->uid : 0;
        step_result_t result = {
            .exit_code = ended->exit_code,
            .exit_signal = ended->exit_signal,
            .stopped_by = ended->stopped_by,
            .age_ms = cluster->now_ms - ended->end_time_ms,
        };
        job_finish(cluster, job, &result);
    } else if (has_changed) {
        job_announce(cluster, job, TOPIC_JOB_UPDATED);
    }
}

void job_step_ended(cluster_t *cluster, job_entry_t *job, own_step_t *step, const step_result_t *result) {
    job_t *record = job_record(job);
    node_entry_t *node = node_of(cluster, step->node);
    int64_t number = step->number;
    remove_step(record, step);
    if (number == STEP_BATCH && result->node_fault) { // it never ran, so even --no-requeue allows another attempt
        node_drain_for(cluster, node, text_or(result->failure, "Batch job launch failed"));
        node_announce(cluster, node);
        job_stop(cluster, job, STOP_REQUEUE);
        return;
    }
    if (number == STEP_BATCH) {
        script_ended(cluster, job, result);
        return;
    }
    bool interrupted = result->stopped_by == STOP_SHUTDOWN || result->stopped_by == STOP_NODE_FAILURE;
    bool failed = !interrupted && (result->exit_code || result->exit_signal || !text_is_empty(result->failure));
    if (failed) {
        node_drain_for(cluster, node, number == STEP_PROLOG ? "Prolog error" : "Epilog error");
        node_announce(cluster, node);
    }
    if (number == STEP_EPILOG) {
        release_share(cluster, record, job_find_share(record, node_name(node)));
        announce_release(cluster, job);
    } else if (failed || interrupted) {
        record->hold = failed ? HOLD_LAUNCH_FAILED : record->hold;
        job_stop(cluster, job, STOP_REQUEUE);
    } else if (arrlen(record->steps)) {
        announce_soon(cluster, job);
    } else {
        move_on(cluster, job);
    }
}

void job_step_missed(cluster_t *cluster, job_entry_t *job, own_step_t *step) {
    job_t *record = job_record(job);
    if (step->number == STEP_BATCH && record->stopped_by != STOP_NONE) {
        remove_step(record, step);
        move_on(cluster, job);
        return;
    }
    if (step->number == STEP_BATCH && !record->suspend_time_ms) {
        record->start_time_ms = cluster->now_ms; // the wait for its node does not count against its time limit
    }
    text_set(&step->incarnation, node_of(cluster, step->node)->incarnation);
    AUTO_TEXTS char **common = NULL;
    order_launch(cluster, record, step, &common);
    job_announce(cluster, job, TOPIC_JOB_UPDATED);
}

void job_lose_node(cluster_t *cluster, job_entry_t *job, node_entry_t *node) {
    job_t *record = job_record(job);
    for (ptrdiff_t index = arrlen(record->steps) - 1; index >= 0; index--) {
        if (text_equal(record->steps[index].node, node_name(node))) {
            order_stray_killed(cluster, node, step_id_of(record, &record->steps[index]));
            remove_step(record, &record->steps[index]);
        }
    }
    steps_lose_node(cluster, job, node);
    share_t *share = job_find_share(record, node_name(node));
    ptrdiff_t position = share - record->shares;
    release_share(cluster, record, share);
    if (record->state != JOB_RUNNING && record->state != JOB_SUSPENDED) {
        announce_release(cluster, job);
    } else if (record->request.no_kill && position > 0) {
        share_clear(share);
        arrdel(record->shares, position);
        move_on(cluster, job);
    } else {
        job_stop(cluster, job, STOP_NODE_FAILURE);
    }
}
