#include <sodium/crypto_generichash.h>
#include <string.h>

#include "common/protocol/job_facts.h"
#include "controller/store/connections.h"
#include "controller/store/schema.h"

// Takes the blobs.
static void add(changes_t *changes, const char *sql, parameters_t parameters) {
    arrput(changes->list, ((struct change){sql, parameters}));
}

static bytes_t copy_of(bytes_t bytes) {
    return bytes_copy(bytes.data, bytes.size);
}

static bytes_t copy_of_text(const char *text) {
    return bytes_copy(text, strlen(text));
}

static void change_clear(struct change *change) {
    for (size_t index = 0; index < COUNT_OF(change->parameters.blobs); index++) {
        bytes_free(&change->parameters.blobs[index]);
    }
}

void changes_clear(changes_t *changes) {
    EACH(change, changes->list) {
        change_clear(change);
    }
    arrfree(changes->list);
    shfree(changes->latest);
}

// For a row that no other write reads, and of which only the last version matters. Takes the blobs.
static void replace(changes_t *changes, const char *table, const char *key, const char *sql, parameters_t parameters) {
    if (!changes->latest) {
        sh_new_strdup(changes->latest);
    }
    AUTO_FREE char *row = text_format("%s %s", table, key);
    ptrdiff_t found = shgeti(changes->latest, row);
    if (found < 0) {
        shput(changes->latest, row, arrlen(changes->list));
        add(changes, sql, parameters);
    } else {
        struct change *earlier = &changes->list[changes->latest[found].value];
        change_clear(earlier);
        *earlier = (struct change){sql, parameters};
    }
}

static const char save_job_sql[] = "INSERT INTO jobs (id, array_id, task, uid, record) VALUES (?1, ?2, ?3, ?4, ?5)"
                                   " ON CONFLICT (id) DO UPDATE SET record = ?5";

// Most changes leave the indexed columns as they are, and to set one rewrites its indexes whatever its value.
void changes_save_job(changes_t *changes, const job_t *job, bytes_t packed) {
    int64_t task = job_first_task(job) + (strpbrk(text_or(job->array.tasks, ""), ",-") ? TASK_RANGE : 0);
    add(changes, save_job_sql, (parameters_t){{job->id, job->array.job_id, task, job->uid}, {copy_of(packed)}});
    add(changes,
        "UPDATE jobs SET task = ?2, submit_ms = ?3, end_ms = ?4"
        " WHERE id = ?1 AND (task, submit_ms, end_ms) IS NOT (?2, ?3, ?4)",
        (parameters_t){
            .numbers = {job->id, task, job->submit_time_ms, job->end_time_ms ? job->end_time_ms : MAX_TIME_MS}});
}

void changes_amend_jobs(const changes_t *changes, int64_t id, job_t **jobs) {
    struct {
        int64_t key;
        ptrdiff_t value;
    } *places = NULL;
    EACH(job, *jobs) {
        hmput(places, job->id, job - *jobs);
    }
    EACH(change, changes->list) {
        int64_t job_id = change->parameters.numbers[0];
        if (change->sql != save_job_sql || (job_id != id && (!id || change->parameters.numbers[1] != id))) {
            continue;
        }
        if (hmgeti(places, job_id) < 0) {
            hmput(places, job_id, arrlen(*jobs));
            arrput(*jobs, (job_t){0});
        }
        job_t *job = &(*jobs)[hmget(places, job_id)];
        AUTO_FREE char *error = NULL; // it has packed the record itself
        job_clear(job);
        record_unpack(job_type(), change->parameters.blobs[0], job, &error);
    }
    hmfree(places);
}

void changes_save_attempt(changes_t *changes, const job_t *job) {
    AUTO(bytes_free) bytes_t packed = record_pack(job_type(), job);
    changes_save_job(changes, job, packed);
    add(changes,
        "INSERT INTO attempts SELECT id, array_id, task, uid, submit_ms, end_ms, ?2, record FROM jobs WHERE id = ?1",
        (parameters_t){.numbers = {job->id, job->restarts}});
}

// The tasks of an array stay while any of it is in the queue, as what waits for it is judged by all of them.
void changes_purge_jobs(changes_t *changes, int64_t ended_before_ms) {
    add(changes,
        "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE end_ms < ?1"
        "  AND NOT EXISTS (SELECT 1 FROM families WHERE id = jobs.array_id AND queued) AND NOT queued LIMIT ?2)",
        (parameters_t){.numbers = {ended_before_ms, JOBS_PURGED_AT_ONCE}});
}

void changes_retire_job(changes_t *changes, int64_t job_id) {
    add(changes, "UPDATE jobs SET queued = 0 WHERE id = ?1", (parameters_t){.numbers = {job_id}});
}

void changes_save_step(changes_t *changes, const step_t *step, bytes_t packed) {
    add(changes, "INSERT OR REPLACE INTO steps VALUES (?1, ?2, ?3, ?4, ?5)",
        (parameters_t){{step->job_id, step->attempt, step->number, step->state == JOB_RUNNING}, {copy_of(packed)}});
}

// Takes `data`, and returns its digest.
static bytes_t save_content(changes_t *changes, bytes_t data) {
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash(digest, sizeof digest, (const unsigned char *)data.data, data.size, NULL, 0);
    add(changes, "INSERT OR IGNORE INTO contents (digest, data) VALUES (?5, ?6)",
        (parameters_t){.blobs = {bytes_copy(digest, sizeof digest), data}});
    return bytes_copy(digest, sizeof digest);
}

// The command line is kept apart, so that jobs from one shell share their context.
void changes_save_contents(changes_t *changes, int64_t family_id, bytes_t script, const job_context_t *context) {
    job_context_t inherited = *context;
    const char *line = text_or(TAKE(inherited.command_line), "");
    bytes_t script_digest = save_content(changes, copy_of(script));
    bytes_t context_digest = save_content(changes, record_pack(job_context_type(), &inherited));
    add(changes, "INSERT INTO families (id, queued, command_line) VALUES (?1, 1, ?5)",
        (parameters_t){{family_id}, {bytes_copy(line, strnlen(line, MAX_COMMAND_LINE_BYTES))}});
    add(changes,
        "UPDATE families SET script = (SELECT id FROM contents WHERE digest = ?5),"
        "                    context = (SELECT id FROM contents WHERE digest = ?6) WHERE id = ?1",
        (parameters_t){{family_id}, {script_digest, context_digest}});
}

void changes_drop_contents(changes_t *changes, int64_t family_id, kept_contents_t kept) {
    add(changes,
        "UPDATE families SET queued = 0, script = iif(?2, script, NULL), context = iif(?3, context, NULL) WHERE id = "
        "?1",
        (parameters_t){.numbers = {family_id, kept.script, kept.environment}});
}

void changes_save_node(changes_t *changes, const node_t *node) {
    add(changes, "INSERT INTO nodes VALUES (CAST(?5 AS TEXT), ?6) ON CONFLICT (name) DO UPDATE SET record = ?6",
        (parameters_t){.blobs = {copy_of_text(node->spec.name), record_pack(node_type(), node)}});
}

void changes_delete_node(changes_t *changes, const char *name) {
    add(changes, "DELETE FROM nodes WHERE name = CAST(?5 AS TEXT)", (parameters_t){.blobs = {copy_of_text(name)}});
}

void changes_save_partition(changes_t *changes, const partition_story_t *story) {
    const char *sql =
        partition_story_is_over(story)
            ? "DELETE FROM partitions WHERE name = CAST(?5 AS TEXT)"
            : "INSERT INTO partitions VALUES (CAST(?5 AS TEXT), ?6) ON CONFLICT (name) DO UPDATE SET record = ?6";
    add(changes, sql,
        (parameters_t){.blobs = {copy_of_text(story->current.name), record_pack(partition_story_type(), story)}});
}

void changes_save_reservation(changes_t *changes, const reservation_t *reservation, bool deleted) {
    const char *sql =
        deleted ? "DELETE FROM reservations WHERE name = CAST(?5 AS TEXT)"
                : "INSERT INTO reservations VALUES (CAST(?5 AS TEXT), ?6) ON CONFLICT (name) DO UPDATE SET record = ?6";
    add(changes, sql,
        (parameters_t){.blobs = {copy_of_text(reservation->name), record_pack(reservation_type(), reservation)}});
}

void changes_save_accounts(changes_t *changes, const char *key, const account_story_t *part) {
    replace(
        changes, "accounts", key,
        part ? "INSERT OR REPLACE INTO accounts VALUES (CAST(?5 AS TEXT), ?6)"
             : "DELETE FROM accounts WHERE key = CAST(?5 AS TEXT)",
        (parameters_t){.blobs = {copy_of_text(key), part ? record_pack(account_story_type(), part) : (bytes_t){0}}});
}

void changes_save_event(changes_t *changes, const event_header_t *header, bytes_t body) {
    add(changes, "INSERT INTO events VALUES (?1, ?2, ?3, ?4, CAST(?5 AS TEXT), ?6)",
        (parameters_t){{header->sequence, header->previous, header->time_ms, header->uid},
                       {copy_of_text(header->topic), copy_of(body)}});
    replace(changes, "topics", header->topic, "INSERT OR REPLACE INTO topics VALUES (CAST(?5 AS TEXT), ?1)",
            (parameters_t){{header->sequence}, {copy_of_text(header->topic)}});
}

void changes_drop_events(changes_t *changes, int64_t through) {
    add(changes, "DELETE FROM events WHERE sequence <= ?1", (parameters_t){.numbers = {through}});
}

void changes_save_answer(changes_t *changes, const kept_answer_t *answer) {
    add(changes, "INSERT INTO answers VALUES (?1, ?5)",
        (parameters_t){{answer->expiry_ms}, {record_pack(kept_answer_type(), answer)}});
}

void changes_drop_expired_answers(changes_t *changes, int64_t now_ms) {
    add(changes, "DELETE FROM answers WHERE expiry_ms <= ?1", (parameters_t){.numbers = {now_ms}});
}
