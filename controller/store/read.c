// Reading the database.
#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "controller/store/connections.h"
#include "controller/store/damage.h"
#include "controller/store/schema.h"

// Where rows go: a list of records within another.
typedef struct {
    const field_t *field;
    void *record;
} destination_t;

static bool append_record(void *context, sqlite3_stmt *row, char **error) {
    const destination_t *to = context;
    return record_unpack(to->field->record(), row_bytes(row, 0), field_add_value(to->field, to->record), error) ||
           damage_advise(error);
}

static bool read_list(store_t *store, const char *sql, const parameters_t *parameters, const record_type_t *type,
                      void *record, const char *field, char **error) {
    destination_t to = {record_find_field(type, field, strlen(field)), record};
    return database_run(&store->reader, sql, parameters, append_record, &to, error);
}

static bool take_text(void *text, sqlite3_stmt *row, char **error) {
    *(char **)text = row_text_copy(row, 0);
    return false;
}

static bool read_stream(store_t *store, char **stream, char **error) {
    return database_run(&store->reader, "SELECT id FROM stream", NULL, take_text, stream, error);
}

static bool append_mark(void *marks, sqlite3_stmt *row, char **error) {
    topic_mark_t mark = {.topic = row_text_copy(row, 0), .sequence = sqlite3_column_int64(row, 1)};
    arrput(*(topic_mark_t **)marks, mark);
    return true;
}

bool store_recover(store_t *store, recovery_t *recovery, char **error) {
    snapshot_t *snapshot = &recovery->snapshot;
    const record_type_t *type = snapshot_type();
    return read_list(store, "SELECT record FROM jobs WHERE queued ORDER BY id", NULL, type, snapshot, "jobs", error) &&
           read_list(store, "SELECT record FROM steps WHERE running ORDER BY job_id, number", NULL, type, snapshot,
                     "steps", error) &&
           read_list(store, "SELECT record FROM nodes ORDER BY rowid", NULL, type, snapshot, "nodes", error) &&
           read_list(store, "SELECT record FROM accounts", NULL, type, snapshot, "accounts", error) &&
           read_list(store, "SELECT record FROM reservations ORDER BY rowid", NULL, type, snapshot, "reservations",
                     error) &&
           read_list(store, "SELECT record FROM partitions ORDER BY rowid", NULL, type, snapshot, "partitions",
                     error) &&
           database_read_number(&store->reader, LAST_JOB_ID_SQL, &snapshot->last_job_id, error) &&
           read_list(store, "SELECT record FROM answers", NULL, recovery_type(), recovery, "answers", error) &&
           database_run(&store->reader, "SELECT topic, latest FROM topics", NULL, append_mark, &recovery->marks,
                        error) &&
           read_stream(store, &recovery->stream, error);
}

bool store_read_jobs(store_t *store, int64_t id, job_t **jobs, char **error) {
    snapshot_t found = {.jobs = *jobs};
    bool good = read_list(store, "SELECT record FROM jobs WHERE id = ?1 OR (array_id = ?1 AND array_id != 0)",
                          &(parameters_t){.numbers = {id}}, snapshot_type(), &found, "jobs", error);
    *jobs = found.jobs;
    return good;
}

typedef struct {
    bytes_t *script;
    job_context_t *context;
} contents_t;

static bool take_contents(void *untyped, sqlite3_stmt *row, char **error) {
    const contents_t *contents = untyped;
    bytes_t script = row_bytes(row, 0);
    *contents->script = bytes_copy(script.data, script.size);
    return !contents->context || record_unpack(job_context_type(), row_bytes(row, 1), contents->context, error);
}

// If either fails, the reads say why.
void store_begin_reading(store_t *store) {
    AUTO_FREE char *error = NULL;
    database_run(&store->reader, "BEGIN", NULL, NULL, NULL, &error);
}

void store_end_reading(store_t *store) {
    AUTO_FREE char *error = NULL;
    database_run(&store->reader, "ROLLBACK", NULL, NULL, NULL, &error);
}

bool store_read_contents(store_t *store, int64_t family_id, bytes_t *script, job_context_t *context, char **error) {
    return database_run(&store->reader,
                        "SELECT script.data, context.data FROM families, contents AS script, contents AS context"
                        " WHERE families.id = ?1 AND script.id = families.script AND context.id = families.context",
                        &(parameters_t){.numbers = {family_id}}, take_contents, &(contents_t){script, context},
                        error) &&
           (script->data || fail(error, "%s holds no script for job %" PRId64, store->reader.path, family_id));
}

typedef struct {
    const replay_request_t *request;
    replay_reply_t *reply;
    size_t bytes;
} replay_t;

static bool append_event(void *context, sqlite3_stmt *row, char **error) {
    replay_t *replay = context;
    replay_reply_t *reply = replay->reply;
    reply->through = sqlite3_column_int64(row, 0);
    if (topic_is_wanted(replay->request->topics, (const char *)sqlite3_column_text(row, 4))) {
        bytes_t body = row_bytes(row, 5);
        event_header_t header = {
            .stream = text_copy(reply->stream),
            .sequence = reply->through,
            .previous = sqlite3_column_int64(row, 1),
            .time_ms = sqlite3_column_int64(row, 2),
            .uid = sqlite3_column_int64(row, 3),
            .topic = row_text_copy(row, 4),
        };
        arrput(reply->events, ((event_t){header, bytes_copy(body.data, body.size)}));
        replay->bytes += body.size;
    }
    return replay->bytes < PAGE_BYTES;
}

static bool read_events(store_t *store, const replay_request_t *request, replay_reply_t *reply, int64_t *oldest,
                        char **error) {
    database_t *database = &store->reader;
    return read_stream(store, &reply->stream, error) &&
           database_read_number(database, "SELECT max(latest) FROM topics", &reply->latest, error) &&
           (request->after < 0 ||
            database_run(database,
                         "SELECT * FROM events WHERE sequence > ?1 AND sequence <= ?2 ORDER BY sequence LIMIT ?3",
                         &(parameters_t){.numbers = {request->after, reply->latest, MAX_REPLAYED_EVENTS}}, append_event,
                         &(replay_t){request, reply, 0}, error)) &&
           database_read_number(database, "SELECT min(sequence) FROM events", oldest, error); // last, as it may grow
}

#define START_ANEW "start from a snapshot (`jitney watch --snapshot`, or the request event.snapshot)"

bool store_read_events(store_t *store, const replay_request_t *request, replay_reply_t *reply, problem_t *problem) {
    AUTO_FREE char *error = NULL;
    int64_t oldest = 0;
    if (!read_events(store, request, reply, &oldest, &error)) {
        return refuse_with_detail(problem, PROBLEM_OTHER, "%s", error);
    }
    oldest = oldest ? oldest : reply->latest + 1;
    if (!text_is_empty(request->stream) && !text_equal(request->stream, reply->stream)) {
        return refuse_with_detail(problem, PROBLEM_EVENTS_GONE,
                                  "the cluster's database has been replaced; " START_ANEW);
    }
    if (request->after > reply->latest) {
        return refuse_with_detail(problem, PROBLEM_EVENTS_GONE, "the latest event is number %" PRId64 "; " START_ANEW,
                                  reply->latest);
    }
    if (request->after >= 0 && request->after + 1 < oldest) {
        return refuse_with_detail(problem, PROBLEM_EVENTS_GONE,
                                  "events up to number %" PRId64 " are past MaxEventAge or MaxEventCount; " START_ANEW,
                                  oldest - 1);
    }
    reply->through = reply->through ? reply->through : reply->latest;
    return true;
}

typedef struct {
    int64_t last;
    int64_t before_ms;
    int64_t *through;
} ageing_t;

static bool pass_old_event(void *context, sqlite3_stmt *row, char **error) {
    const ageing_t *ageing = context;
    int64_t sequence = sqlite3_column_int64(row, 0);
    bool is_old = sequence <= ageing->last || sqlite3_column_int64(row, 1) < ageing->before_ms;
    *ageing->through = is_old ? sequence : *ageing->through;
    return is_old;
}

bool store_find_old_events(store_t *store, int64_t last, int64_t before_ms, int64_t *through, char **error) {
    *through = 0;
    return database_run(&store->reader, "SELECT sequence, time_ms FROM events ORDER BY sequence LIMIT ?1",
                        &(parameters_t){.numbers = {MAX_EVENTS_DROPPED_AT_ONCE}}, pass_old_event,
                        &(ageing_t){last, before_ms, through}, error);
}
