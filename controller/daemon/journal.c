#include "controller/daemon/journal.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/log.h"
#include "common/host/program.h"

void journal_clear(journal_t *journal) {
    batch_clear(&journal->batch);
    arrfree(journal->changed);
    users_clear(&journal->users);
    heartbeat_clear(&journal->marks);
    text_set(&journal->stream, NULL);
    text_set(&journal->host, NULL);
}

void journal_start(journal_t *journal, recovery_t *recovery) {
    journal_clear(journal);
    journal->host = program_host_name();
    journal->stream = TAKE(recovery->stream);
    journal->marks.latest = TAKE(recovery->marks);
    journal->last_sequence = 0;
    EACH(mark, journal->marks.latest) {
        journal->last_sequence = MAX(journal->last_sequence, mark->sequence);
    }
}

static topic_mark_t *mark_of(journal_t *journal, const char *topic) {
    EACH(mark, journal->marks.latest) {
        if (text_equal(mark->topic, topic)) {
            return mark;
        }
    }
    arrput(journal->marks.latest, (topic_mark_t){.topic = text_copy(topic)});
    return &arrlast(journal->marks.latest);
}

static event_header_t header_for(const journal_t *journal, const char *topic) {
    return (event_header_t){
        .topic = text_copy(topic), .stream = text_copy(journal->stream), .time_ms = clock_wall_ms()};
}

// Takes `body`.
static void announce(journal_t *journal, topic_t topic, int64_t uid, bytes_t body) {
    event_header_t header = header_for(journal, topic_name(topic));
    topic_mark_t *mark = mark_of(journal, header.topic);
    header.uid = uid;
    header.previous = mark->sequence;
    header.sequence = mark->sequence = ++journal->last_sequence;
    changes_save_event(&journal->batch.changes, &header, body);
    batch_add_event(&journal->batch, &header, &body);
}

void journal_add_heartbeat(journal_t *journal) {
    event_header_t header = header_for(journal, HEARTBEAT_TOPIC);
    bytes_t body = record_pack(heartbeat_type(), &journal->marks);
    batch_add_event(&journal->batch, &header, &body);
}

void journal_drop_old_events(journal_t *journal, const settings_t *settings) {
    int64_t age_minutes = settings->max_event_age_minutes;
    int64_t before_ms = age_minutes == UNLIMITED ? 0 : clock_wall_ms() - age_minutes * MS_PER_MINUTE;
    int64_t through = 0;
    AUTO_FREE char *error = NULL;
    if (!store_find_old_events(journal->store, journal->last_sequence - settings->max_event_count, before_ms, &through,
                               &error)) {
        log_error("%s", error);
    } else if (through) {
        changes_drop_events(&journal->batch.changes, through);
    }
}

void journal_purge_jobs(journal_t *journal, const settings_t *settings) {
    if (settings->purge_job_after_minutes) {
        changes_purge_jobs(&journal->batch.changes,
                           clock_wall_ms() - settings->purge_job_after_minutes * MS_PER_MINUTE);
    }
}

static changes_t *changes_of(void *journal) {
    return &((journal_t *)journal)->batch.changes;
}

static void note_change(journal_t *journal, int64_t job_id, int64_t number) {
    arrput(journal->changed, ((awaited_t){job_id, number}));
}

static void save_job(void *journal, topic_t topic, const job_t *job) {
    bytes_t packed = record_pack(job_type(), job);
    changes_save_job(changes_of(journal), job, packed);
    announce(journal, topic, job->uid, packed);
    note_change(journal, job->id, NO_STEP);
    if (topic == TOPIC_JOB_ENDED && job->failure) {
        log_warning("job %" PRId64 " could not be launched: %s", job->id, job->failure);
    }
}

static void save_step(void *journal, topic_t topic, const step_t *step) {
    bytes_t packed = record_pack(step_type(), step);
    changes_save_step(changes_of(journal), step, packed);
    announce(journal, topic, step->uid, packed);
    note_change(journal, step->job_id, step->number);
    note_change(journal, step->job_id, NO_STEP);
}

static void save_node(void *journal, topic_t topic, const node_t *node) {
    if (topic == TOPIC_NODE_DELETED) {
        changes_delete_node(changes_of(journal), node->spec.name);
    } else {
        changes_save_node(changes_of(journal), node);
    }
    announce(journal, topic, 0, record_pack(node_type(), node));
    if (node->down || node->drain) {
        log_warning("node %s is %s: %s", node->spec.name, node->down ? "down" : "drained", text_or(node->reason, ""));
    }
}

static void save_reservation(void *journal, topic_t topic, const reservation_t *reservation) {
    changes_save_reservation(changes_of(journal), reservation, topic == TOPIC_RESERVATION_DELETED);
    announce(journal, topic, 0, record_pack(reservation_type(), reservation));
}

static void save_partition(void *journal, topic_t topic, const partition_story_t *story) {
    changes_save_partition(changes_of(journal), story);
    announce(journal, topic, 0, record_pack(partition_type(), &story->current));
}

static void save_accounts(void *journal, const char *key, const account_story_t *part) {
    changes_save_accounts(changes_of(journal), key, part);
}

static void save_attempt(void *journal, const job_t *job) {
    changes_save_attempt(changes_of(journal), job);
}

static void retire_job(void *journal, int64_t job_id) {
    changes_retire_job(changes_of(journal), job_id);
}

static void save_contents(void *journal, int64_t family_id, bytes_t script, const job_context_t *context) {
    changes_save_contents(changes_of(journal), family_id, script, context);
}

static void drop_contents(void *journal, int64_t family_id, kept_contents_t kept) {
    changes_drop_contents(changes_of(journal), family_id, kept);
}

static void send_order(void *journal, const char *node, const order_t *order, int64_t family_id) {
    batch_add_order(&((journal_t *)journal)->batch, node, order, family_id);
}

static void check_leases(void *journal, const char *host, const lease_check_t *check) {
    envelope_t envelope = {.kind = MESSAGE_NOTICE, .verb = text_copy(VERB_LEASE_CHECK), .node = text_copy(host)};
    letter_t letter = {.message = {envelope, record_pack(lease_check_type(), check)}};
    arrput(((journal_t *)journal)->batch.letters, letter);
}

// A job can leave the queue before its end is stored, if the news came late.
// To go on without the history would be to take the job for one that never was, and so to start those that wait for it.
static job_t *recall_jobs(void *journal, int64_t id) {
    job_t *jobs = NULL;
    AUTO_FREE char *error = NULL;
    if (!store_read_jobs(((journal_t *)journal)->store, id, &jobs, &error)) {
        log_error("stopping, as the history cannot be read: %s", error);
        _exit(EXIT_FAILURE);
    }
    changes_amend_jobs(((journal_t *)journal)->committing, id, &jobs);
    changes_amend_jobs(changes_of(journal), id, &jobs);
    return jobs;
}

static bool read_script(void *journal, int64_t family_id, bytes_t *script) {
    AUTO_FREE char *error = NULL;
    bool found = store_read_contents(((journal_t *)journal)->store, family_id, script, NULL, &error);
    if (!found) {
        log_error("%s", error);
    }
    return found;
}

static bool read_events(void *journal, const replay_request_t *request, replay_reply_t *reply, problem_t *problem) {
    return store_read_events(((journal_t *)journal)->store, request, reply, problem);
}

static int64_t last_sequence(void *journal) {
    return ((journal_t *)journal)->last_sequence;
}

bool journal_read_conf(void *journal, conf_t *conf, char **error) {
    const char *path = ((journal_t *)journal)->conf_path;
    if (!conf_read(path, conf, error)) {
        return false;
    }
    log_info("read %s: %td nodes, %td partitions", path, arrlen(conf->nodes), arrlen(conf->partitions));
    EACH(warning, conf->shown.warnings) {
        log_warning("%s", *warning);
    }
    return true;
}

static const identity_t *identify(void *journal, int64_t uid, int64_t gid) {
    return users_identify(&((journal_t *)journal)->users, uid, gid);
}

world_t journal_world(journal_t *journal) {
    return (world_t){
        .context = journal,
        .host = journal->host,
        .pid = getpid(),
        .owner_uid = journal->owner_uid,
        .save_job = save_job,
        .save_step = save_step,
        .save_node = save_node,
        .save_partition = save_partition,
        .save_reservation = save_reservation,
        .save_accounts = save_accounts,
        .save_attempt = save_attempt,
        .retire_job = retire_job,
        .save_contents = save_contents,
        .drop_contents = drop_contents,
        .send_order = send_order,
        .check_leases = check_leases,
        .recall_jobs = recall_jobs,
        .read_script = read_script,
        .read_events = read_events,
        .last_sequence = last_sequence,
        .stopwatch_us = clock_steady_us,
        .read_conf = journal_read_conf,
        .identify = identify,
    };
}
