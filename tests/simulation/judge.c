#include "tests/simulation/judge.h"

#include "common/notation/index_set.h"
#include "controller/sched/reason.h"
#include "tests/simulation/head.h"
#include "tests/simulation/host.h"
#include "tests/simulation/monitor.h"
#include "tests/simulation/records.h"

typedef struct {
    int64_t task_count;
    int64_t job_id; // that its client was told
    bool refused;
    int64_t family_id; // these two are from the store, at the end
    int64_t tasks_found;
} submitted_t;

typedef struct {
    step_id_t step;
    int64_t host;
} site_t;

// A script's site is on no host, since it may run on one only.
enum { ANY_HOST = -1 };

typedef struct {
    site_t key;
    bool exited; // of its own accord
    int64_t exit_code;
} run_t;

struct evidence {
    submitted_t *submissions; // by tag
    run_t *runs;              // a hash map
    struct {
        step_id_t key;
    } * endings; // a set of attempts
    int64_t last_sequence;
    int64_t last_job_id;
    job_t started;
};

void judge_create(simulation_t *simulation) {
    simulation->evidence = NEW(struct evidence);
}

void judge_destroy(simulation_t *simulation) {
    struct evidence *evidence = TAKE(simulation->evidence);
    arrfree(evidence->submissions);
    hmfree(evidence->runs);
    hmfree(evidence->endings);
    job_clear(&evidence->started);
    free(evidence);
}

void read_or_break(const simulation_t *simulation, const record_type_t *type, bytes_t packed, void *record) {
    AUTO_FREE char *error = NULL;
    if (!record_unpack(type, packed, record, &error)) {
        broken(simulation, "a %s cannot be read: %s", type->name, error);
    }
}

recovery_t judge_read_store(const simulation_t *simulation, clerk_t *clerk) {
    recovery_t recovery = {0};
    AUTO_FREE char *error = NULL;
    if (!store_recover(clerk->journal.store, &recovery, &error)) {
        broken(simulation, "%s", error);
    }
    return recovery;
}

int64_t judge_submission(simulation_t *simulation, int64_t task_count) {
    arrput(simulation->evidence->submissions, (submitted_t){.task_count = task_count});
    return arrlen(simulation->evidence->submissions) - 1;
}

void judge_answer(simulation_t *simulation, int64_t tag, bytes_t reply, const problem_t *problem) {
    AUTO_RECORD(submit_reply) granted = {0};
    read_or_break(simulation, submit_reply_type(), reply, &granted);
    simulation->evidence->submissions[tag].job_id = granted.job_id;
    simulation->evidence->submissions[tag].refused = problem && problem->code != PROBLEM_TIMED_OUT;
}

static site_t site_of(step_id_t step, int host) {
    return (site_t){step, step.number == STEP_BATCH ? ANY_HOST : host};
}

void judge_launch(simulation_t *simulation, const step_id_t *step, int host) {
    run_t run = {.key = site_of(*step, host)};
    if (hmgeti(simulation->evidence->runs, run.key) >= 0) {
        broken(simulation, "step " STEP_FORMAT " ran twice", STEP_NUMBERS(*step));
    }
    hmputs(simulation->evidence->runs, run);
}

void judge_exit(simulation_t *simulation, const step_result_t *result, int host) {
    run_t *run = hmgetp(simulation->evidence->runs, site_of(result->step, host));
    trace(simulation, "step " STEP_FORMAT " ends on n%d", STEP_NUMBERS(result->step), host + 1);
    run->exited = !result->stopped_by;
    run->exit_code = result->exit_code;
}

static void judge_ending(simulation_t *simulation, const job_t *job) {
    struct evidence *evidence = simulation->evidence;
    step_id_t script = {job->id, job->restarts, STEP_BATCH};
    if (hmgeti(evidence->endings, script) >= 0) {
        broken(simulation, "attempt %" PRId64 " of job %" PRId64 " ended twice", job->restarts, job->id);
    }
    hmputs(evidence->endings, (__typeof__(*evidence->endings)){script});
    const run_t *run = hmgetp_null(evidence->runs, site_of(script, ANY_HOST));
    bool by_itself = !job->interactive && (job->state == JOB_COMPLETED || job->state == JOB_FAILED);
    if (by_itself && (!run || !run->exited || run->exit_code != job->exit_code)) {
        broken(simulation, "job %" PRId64 " is %s with status %" PRId64 ", and its script did not exit so", job->id,
               job_state_name(job->state), job->exit_code);
    }
}

void judge_event(simulation_t *simulation, const event_t *event) {
    struct evidence *evidence = simulation->evidence;
    const event_header_t *header = &event->header;
    if (header->sequence != ++evidence->last_sequence) {
        broken(simulation, "event %" PRId64 " came in place of %" PRId64, header->sequence, evidence->last_sequence);
    }
    if (!text_starts_with(header->topic, "job.")) {
        trace(simulation, "event %" PRId64 ": %s", header->sequence, header->topic);
        return;
    }
    AUTO_RECORD(job) job = {0};
    read_or_break(simulation, job_type(), event->body, &job);
    AUTO_FREE char *nodes = job_node_list(&job, true);
    trace(simulation, "event %" PRId64 ": %s %" PRId64 "/%" PRId64 " %s stop=%s %s", header->sequence, header->topic,
          job.id, job.restarts, job_state_name(job.state), stop_cause_name(job.stopped_by), text_or(nodes, ""));
    evidence->last_job_id = MAX(evidence->last_job_id, job.id);
    if (text_equal(header->topic, topic_name(TOPIC_JOB_ENDED))) {
        judge_ending(simulation, &job);
    } else if (text_equal(header->topic, topic_name(TOPIC_JOB_REQUEUED)) && evidence->endings) {
        // A job that is requeued after its end keeps its attempt's number until it has left its nodes.
        (void)hmdel(evidence->endings, ((step_id_t){job.id, job.restarts, STEP_BATCH}));
    } else if (text_equal(header->topic, topic_name(TOPIC_JOB_STARTED))) {
        if (job.hold != HOLD_NONE || job.dependencies) {
            broken(simulation, "job %" PRId64 " started before it was free to", job.id);
        }
        record_assign(job_type(), &evidence->started, &job);
    }
}

int64_t judge_last_job_id(const simulation_t *simulation) {
    return simulation->evidence->last_job_id;
}

const job_t *judge_started_job(const simulation_t *simulation) {
    return simulation->evidence->started.id ? &simulation->evidence->started : NULL;
}

void judge_state_is_stored(simulation_t *simulation, clerk_t *clerk) {
    enum { ODDS = 4 }; // it is the dearest check
    if (!chance(simulation, ODDS)) {
        return;
    }
    AUTO_RECORD(recovery) recovery = judge_read_store(simulation, clerk);
    AUTO_RECORDS stored = records_of_snapshot(&recovery.snapshot);
    AUTO_RECORDS held = records_of_cluster(clerk->core->cluster);
    const char *name = records_first_difference(&held, &stored) ?: records_first_difference(&stored, &held);
    if (name) {
        broken(simulation, "%s has a change that was not stored", name);
    }
    const account_table_t *accounts = &clerk->core->cluster->accounts;
    if (accounts->edition && !record_equal(book_type(), &accounts->book, &recovery.snapshot.accounts.book)) {
        broken(simulation, "the accounts have a change that was not stored");
    }
}

char *judge_unfinished(simulation_t *simulation) {
    clerk_t *clerk = head_at_rest(simulation);
    if (!clerk) {
        return text_copy("the controller does not come to rest");
    }
    EACH_JOB(job, &clerk->core->cluster->jobs) {
        if (!job_is_finished(job_record(job))) {
            AUTO_FREE char *reason = job_reason(&clerk->core->scheduler, job);
            return text_format("job %" PRId64 " is stuck: %s (%s)", job->id,
                               job_state_name(job_shown_state(job_record(job))), reason);
        }
    }
    for (int host = 0; host < HOST_COUNT; host++) {
        char *leftover = host_leftover(simulation->hosts[host]);
        if (leftover) {
            return leftover;
        }
    }
    for (int index = 0; index < MONITOR_COUNT; index++) {
        if (simulation->monitors[index]->cursor.place.after != clerk->journal.last_sequence) {
            return text_format("monitor %d does not catch up", index);
        }
    }
    return clients_may_change_things(simulation) ? text_copy("requests are still being made") : NULL;
}

static void count_job(simulation_t *simulation, const job_t *job) {
    int64_t tag = strtoll(job->request.comment, NULL, 10);
    submitted_t *submitted = &simulation->evidence->submissions[tag];
    if (submitted->family_id && submitted->family_id != job_family_id(job)) {
        broken(simulation, "one submission became jobs %" PRId64 " and %" PRId64, submitted->family_id,
               job_family_id(job));
    }
    step_id_t attempt = {job->id, job->restarts, STEP_BATCH};
    if (!job_is_finished(job) || hmgeti(simulation->evidence->endings, attempt) < 0) {
        broken(simulation, "the end of job %" PRId64 " was never announced", job->id);
    }
    AUTO_INDEX_SET tasks = index_set_of(job->array.tasks);
    submitted->family_id = job_family_id(job);
    submitted->tasks_found += job->array.job_id ? index_set_count(&tasks) : 1;
}

// The history, added to `stored`.
static void judge_jobs(simulation_t *simulation, store_t *store, int64_t last_job_id, records_t *stored) {
    for (int64_t id = 1; id <= last_job_id; id++) {
        AUTO_RECORD(snapshot) found = {0};
        AUTO_FREE char *error = NULL;
        if (!store_read_jobs(store, id, &found.jobs, &error)) {
            broken(simulation, "%s", error);
        }
        EACH(job, found.jobs) {
            if (job->id == id) {
                count_job(simulation, job);
                records_put(stored, job_type(), job);
            }
        }
    }
    EACH(submitted, simulation->evidence->submissions) {
        if (submitted->refused && submitted->family_id) {
            broken(simulation, "job %" PRId64 " exists, though its submitter was refused", submitted->family_id);
        }
        if (submitted->job_id && submitted->job_id != submitted->family_id) {
            broken(simulation, "job %" PRId64 " was accepted, and is lost", submitted->job_id);
        }
        if (submitted->family_id && submitted->tasks_found != submitted->task_count) {
            broken(simulation, "job %" PRId64 " has %" PRId64 " of its %" PRId64 " tasks", submitted->family_id,
                   submitted->tasks_found, submitted->task_count);
        }
    }
}

// What it has seen after any snapshot must be the stored events of its topics from there on.
static void judge_stream(simulation_t *simulation, store_t *store, const monitor_t *monitor) {
    ptrdiff_t next = 0;
    replay_request_t request = {.topics = monitor->cursor.place.topics};
    EACH(event, monitor->seen) {
        if (text_equal(event->header.topic, SNAPSHOT_END_TOPIC)) {
            next = event - monitor->seen + 1;
            request.after = event->header.sequence;
        }
    }
    bool agrees = true;
    while (agrees && request.after < monitor->cursor.place.after) {
        AUTO_RECORD(replay_reply) stored = {0};
        AUTO_RECORD(problem) problem = {0};
        agrees = store_read_events(store, &request, &stored, &problem);
        EACH(event, stored.events) {
            agrees =
                agrees && next < arrlen(monitor->seen) && record_equal(event_type(), event, &monitor->seen[next++]);
        }
        request.after = stored.through;
    }
    if (!agrees || next != arrlen(monitor->seen)) {
        broken(simulation, "monitor %d has other events than the store, from its %tdth on", monitor->index, next);
    }
}

void judge_outcome(simulation_t *simulation) {
    clerk_t *clerk = head_at_rest(simulation);
    AUTO_RECORD(recovery) recovery = judge_read_store(simulation, clerk);
    AUTO_RECORDS queued = records_of_snapshot(&recovery.snapshot);
    AUTO_RECORDS stored = records_of_snapshot(&recovery.snapshot);
    judge_jobs(simulation, clerk->journal.store, recovery.snapshot.last_job_id, &stored);
    for (int index = 0; index < MONITOR_COUNT; index++) {
        const monitor_t *monitor = simulation->monitors[index];
        judge_stream(simulation, clerk->journal.store, monitor);
        if (monitor->cursor.place.topics) {
            continue;
        }
        AUTO_RECORDS rebuilt = records_of_events(monitor->seen);
        const char *name = records_first_difference(&rebuilt, &stored)
                               ?: records_first_difference(index ? &queued : &stored, &rebuilt);
        if (name) {
            broken(simulation, "the events of monitor %d do not rebuild %s", index, name);
        }
    }
}
