#include <sodium/crypto_generichash.h>
#include <string.h>

#include "controller/store/connections.h"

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

void changes_clear(changes_t *changes) {
    EACH(change, changes->list) {
        for (size_t index = 0; index < COUNT_OF(change->parameters.blobs); index++) {
            bytes_free(&change->parameters.blobs[index]);
        }
    }
    arrfree(changes->list);
}

void changes_save_job(changes_t *changes, const job_t *job, bytes_t packed) {
    add(changes, "INSERT INTO jobs VALUES (?1, ?2, 1, ?5) ON CONFLICT (id) DO UPDATE SET record = ?5",
        (parameters_t){{job->id, job->array.job_id}, {copy_of(packed)}});
}

void changes_save_attempt(changes_t *changes, const job_t *job) {
    add(changes, "INSERT INTO attempts VALUES (?1, ?2, ?5)",
        (parameters_t){{job->id, job->restarts}, {record_pack(job_type(), job)}});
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

void changes_save_contents(changes_t *changes, int64_t family_id, bytes_t script, const job_context_t *context) {
    bytes_t script_digest = save_content(changes, copy_of(script));
    bytes_t context_digest = save_content(changes, record_pack(job_context_type(), context));
    add(changes,
        "INSERT INTO families VALUES (?1, (SELECT id FROM contents WHERE digest = ?5),"
        "                                 (SELECT id FROM contents WHERE digest = ?6))",
        (parameters_t){{family_id}, {script_digest, context_digest}});
}

void changes_drop_contents(changes_t *changes, int64_t family_id) {
    add(changes, "DELETE FROM families WHERE id = ?1", (parameters_t){.numbers = {family_id}});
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

void changes_save_event(changes_t *changes, const event_header_t *header, bytes_t body) {
    add(changes, "INSERT INTO events VALUES (?1, ?2, ?3, ?4, CAST(?5 AS TEXT), ?6)",
        (parameters_t){{header->sequence, header->previous, header->time_ms, header->uid},
                       {copy_of_text(header->topic), copy_of(body)}});
    add(changes, "INSERT OR REPLACE INTO topics VALUES (CAST(?5 AS TEXT), ?1)",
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
