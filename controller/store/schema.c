#include "controller/store/schema.h"

#include <inttypes.h>

#include "common/version.h"

enum { APPLICATION_ID = 0x4a544e59 }; // "JTNY"

// A database has had as many of these as its format version says. A change of format adds one, and edits none.
// Each `record` is a msgpack map, as in common/protocol; a new field in one needs no migration.
static const char *const migrations[] = {
    "CREATE TABLE stream (id TEXT NOT NULL);"
    "INSERT INTO stream VALUES (lower(hex(randomblob(16))));"

    // The queue and the history together. Rows are never deleted, so the greatest id is the last given out.
    "CREATE TABLE jobs (id INTEGER PRIMARY KEY, array_id INTEGER NOT NULL, queued INTEGER NOT NULL,"
    "                   record BLOB NOT NULL);"
    "CREATE INDEX jobs_queued ON jobs (id) WHERE queued;"
    "CREATE INDEX jobs_by_array ON jobs (array_id) WHERE array_id != 0;"
    "CREATE TABLE attempts (job_id INTEGER, attempt INTEGER, record BLOB NOT NULL, PRIMARY KEY (job_id, attempt));"

    "CREATE TABLE steps (job_id INTEGER, attempt INTEGER, number INTEGER, running INTEGER NOT NULL,"
    "                    record BLOB NOT NULL, PRIMARY KEY (job_id, attempt, number));"
    "CREATE INDEX steps_running ON steps (job_id, number) WHERE running;"

    // Scripts and contexts, each stored once under its BLAKE2b digest, for as long as a job in the queue has it.
    "CREATE TABLE contents (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, data BLOB NOT NULL);"
    "CREATE TABLE families (id INTEGER PRIMARY KEY, script INTEGER NOT NULL, context INTEGER NOT NULL);"
    "CREATE INDEX families_by_script ON families (script);"
    "CREATE INDEX families_by_context ON families (context);"
    "CREATE TRIGGER drop_unused_contents AFTER DELETE ON families BEGIN"
    "  DELETE FROM contents WHERE id IN (old.script, old.context)"
    "    AND NOT EXISTS (SELECT 1 FROM families WHERE script = contents.id)"
    "    AND NOT EXISTS (SELECT 1 FROM families WHERE context = contents.id);"
    "END;"

    "CREATE TABLE nodes (name TEXT NOT NULL UNIQUE, record BLOB NOT NULL);"
    "CREATE TABLE partitions (name TEXT NOT NULL UNIQUE, record BLOB NOT NULL);"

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

bool schema_prepare(database_t *database, char **error) {
    int64_t application = 0;
    int64_t version = 0;
    int64_t table_count = 0;
    if (!database_read_number(database, "PRAGMA application_id", &application, error) ||
        !database_read_number(database, "PRAGMA user_version", &version, error) ||
        !database_read_number(database, "SELECT count(*) FROM sqlite_master", &table_count, error)) {
        return false;
    }
    if (table_count && (application != APPLICATION_ID || version < 1)) {
        return fail(error, "%s is not a Jitney database", database->path);
    }
    if (version > (int64_t)COUNT_OF(migrations)) {
        return fail(error,
                    "%s has format version %" PRId64 ", and Jitney " JITNEY_VERSION " reads up to %zu: run the newer "
                    "Jitney that wrote it",
                    database->path, version, COUNT_OF(migrations));
    }
    return database_run_script(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;", error) &&
           (version == COUNT_OF(migrations) || migrate(database, version, error));
}
