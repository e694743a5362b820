#include "controller/store/schema.h"

#include <inttypes.h>

#include "common/version.h"

enum { APPLICATION_ID = 0x4a544e59 }; // "JTNY"

#define NOT_OURS "%s is not a Jitney database"

#define DROP_UNUSED_CONTENTS                                               \
    "BEGIN DELETE FROM contents WHERE id IN (old.script, old.context)"     \
    "  AND NOT EXISTS (SELECT 1 FROM families WHERE script = contents.id)" \
    "  AND NOT EXISTS (SELECT 1 FROM families WHERE context = contents.id); END;"

// A database has had as many of these as its format version says. A change of format adds one, and edits none.
// Each `record` is a msgpack map, as in common/protocol; a new field in one needs no migration.
static const char *const migrations[] = {
    "CREATE TABLE stream (id TEXT NOT NULL);"
    "INSERT INTO stream VALUES (" NEW_STREAM_SQL ");"

    // The queue and the history together, with the attempts that a requeue has cleared from a job's record. The
    // columns repeat what the indexes need of it; `end_ms` lies past every time until it has ended.
    "CREATE TABLE jobs (id INTEGER PRIMARY KEY, array_id INTEGER NOT NULL, task INTEGER NOT NULL,"
    "                   uid INTEGER NOT NULL, submit_ms INTEGER, end_ms INTEGER,"
    "                   queued INTEGER NOT NULL DEFAULT 1, record BLOB NOT NULL);"
    "CREATE INDEX jobs_queued ON jobs (id) WHERE queued;"
    "CREATE INDEX jobs_by_array ON jobs (array_id, task) WHERE array_id != 0;"
    "CREATE INDEX jobs_by_end ON jobs (end_ms, submit_ms, array_id, task);"
    "CREATE INDEX jobs_by_owner ON jobs (uid, end_ms, submit_ms, array_id, task);"
    "CREATE TABLE attempts (id INTEGER, array_id INTEGER NOT NULL, task INTEGER NOT NULL, uid INTEGER NOT NULL,"
    "                       submit_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, attempt INTEGER,"
    "                       record BLOB NOT NULL, PRIMARY KEY (id, attempt));"
    "CREATE INDEX attempts_by_array ON attempts (array_id, task) WHERE array_id != 0;"
    "CREATE INDEX attempts_by_end ON attempts (end_ms, submit_ms);"
    "CREATE INDEX attempts_by_owner ON attempts (uid, end_ms, submit_ms);"
    "CREATE VIEW runs AS SELECT id, array_id, task, uid, submit_ms, end_ms, attempt FROM attempts"
    "  UNION ALL SELECT id, array_id, task, uid, submit_ms, end_ms, CAST(2147483647 AS INTEGER) FROM jobs;"

    "CREATE TABLE steps (job_id INTEGER, attempt INTEGER, number INTEGER, running INTEGER NOT NULL,"
    "                    record BLOB NOT NULL, PRIMARY KEY (job_id, attempt, number));"
    "CREATE INDEX steps_running ON steps (job_id, number) WHERE running;"

    // Ids never go back, though the jobs that had the greatest may be purged, or lost to a restore.
    "CREATE TABLE forgotten (last_job_id INTEGER NOT NULL);"
    "INSERT INTO forgotten VALUES (0);"
    "CREATE TRIGGER forget_job AFTER DELETE ON jobs BEGIN"
    "  UPDATE forgotten SET last_job_id = max(last_job_id, old.id);"
    "  DELETE FROM attempts WHERE id = old.id;"
    "  DELETE FROM steps WHERE job_id = old.id;"
    "  DELETE FROM families WHERE id = coalesce(nullif(old.array_id, 0), old.id)"
    "    AND NOT EXISTS (SELECT 1 FROM jobs WHERE array_id = old.array_id AND array_id != 0);"
    "END;"

    // Scripts and contexts, each stored once under its BLAKE2b digest, for as long as a job or array has it.
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, data BLOB NOT NULL);"
    "CREATE TABLE families (id INTEGER PRIMARY KEY, queued INTEGER NOT NULL, script INTEGER, context INTEGER,"
    "                       command_line BLOB);"
    "CREATE INDEX families_by_script ON families (script) WHERE script IS NOT NULL;"
    "CREATE INDEX families_by_context ON families (context) WHERE context IS NOT NULL;"
    "CREATE TRIGGER drop_contents_of_retired AFTER UPDATE OF script, context ON families " DROP_UNUSED_CONTENTS
    "CREATE TRIGGER drop_contents_of_purged AFTER DELETE ON families " DROP_UNUSED_CONTENTS

    "CREATE TABLE nodes (name TEXT NOT NULL UNIQUE, record BLOB NOT NULL);"
    "CREATE TABLE partitions (name TEXT NOT NULL UNIQUE, record BLOB NOT NULL);"
    "CREATE TABLE reservations (name TEXT NOT NULL UNIQUE, record BLOB NOT NULL);"
    "CREATE TABLE accounts (key TEXT PRIMARY KEY, record BLOB NOT NULL) WITHOUT ROWID;" // parts of one record

    "CREATE TABLE events (sequence INTEGER PRIMARY KEY, previous INTEGER NOT NULL, time_ms INTEGER NOT NULL,"
    "                     uid INTEGER NOT NULL, topic TEXT NOT NULL, record BLOB NOT NULL);"
    "CREATE TABLE topics (topic TEXT PRIMARY KEY, latest INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE answers (expiry_ms INTEGER NOT NULL, record BLOB NOT NULL);",
};

static bool migrate(database_t *database, int64_t version, char **error) {
    AUTO_FREE char *script = text_copy("BEGIN;");
    for (size_t next = version; next < COUNT_OF(migrations); next++) {
        text_append(&script, "%s", migrations[next]);
    }
    text_append(&script, "PRAGMA application_id = %d; PRAGMA user_version = %zu; COMMIT;", APPLICATION_ID,
                COUNT_OF(migrations));
    return database_run_script(database, script, error);
}

// The version is 0 for an empty file.
static bool read_version(database_t *database, int64_t *found, char **error) {
    int64_t application = 0;
    int64_t version = 0;
    int64_t table_count = 0;
    if (!database_read_number(database, "PRAGMA application_id", &application, error) ||
        !database_read_number(database, "PRAGMA user_version", &version, error) ||
        !database_read_number(database, "SELECT count(*) FROM sqlite_master", &table_count, error)) {
        return false;
    }
    if (table_count && (application != APPLICATION_ID || version < 1)) {
        return fail(error, NOT_OURS, database->path);
    }
    if (version > (int64_t)COUNT_OF(migrations)) {
        return fail(error,
                    "%s has format version %" PRId64 ", and Jitney " JITNEY_VERSION " reads up to %zu: run the newer "
                    "Jitney that wrote it",
                    database->path, version, COUNT_OF(migrations));
    }
    *found = table_count ? version : 0;
    return true;
}

bool schema_recognize(database_t *database, char **error) {
    int64_t version = 0;
    return read_version(database, &version, error) && (version || fail(error, NOT_OURS, database->path));
}

bool schema_prepare(database_t *database, char **error) {
    int64_t version = 0;
    return read_version(database, &version, error) &&
           database_run_script(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;", error) &&
           (version == COUNT_OF(migrations) || migrate(database, version, error));
}
