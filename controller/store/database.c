#include "controller/store/database.h"

#include <string.h>

#include "controller/store/damage.h"

enum { BUSY_TIMEOUT_MS = 5000 }; // only someone with the sqlite3 shell can hold a lock

// SQLite's "disk I/O error" says little without the system's reason.
static bool fail_with_cause(const database_t *database, char **error) {
    int cause = sqlite3_system_errno(database->connection);
    int code = sqlite3_errcode(database->connection);
    bool from_system = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    text_replace_formatted(error, "%s: %s%s%s", database->path, sqlite3_errmsg(database->connection),
                           from_system ? ": " : "", from_system ? strerror(cause) : "");
    return (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) && damage_advise(error);
}

bool database_open(database_t *database, const char *path, database_access_t access, char **error) {
    database->path = text_copy(path);
    if (sqlite3_open_v2(path, &database->connection, (int)access | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        return fail_with_cause(database, error);
    }
    sqlite3_busy_timeout(database->connection, BUSY_TIMEOUT_MS);
    return true;
}

void database_close(database_t *database) {
    for (ptrdiff_t index = 0; index < hmlen(database->statements); index++) {
        sqlite3_finalize(database->statements[index].value);
    }
    hmfree(database->statements);
    sqlite3_close(database->connection);
    free(database->path);
    *database = (database_t){0};
}

static sqlite3_stmt *prepared(database_t *database, const char *sql) {
    sqlite3_stmt *statement = hmget(database->statements, sql);
    if (!statement &&
        sqlite3_prepare_v3(database->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) == SQLITE_OK) {
        hmput(database->statements, sql, statement);
    }
    return statement;
}

static void bind(sqlite3_stmt *statement, const parameters_t *parameters) {
    int wanted = sqlite3_bind_parameter_count(statement);
    for (int index = 0; parameters && index < wanted; index++) {
        if (index < (int)COUNT_OF(parameters->numbers)) {
            sqlite3_bind_int64(statement, index + 1, parameters->numbers[index]);
        } else {
            bytes_t blob = parameters->blobs[index - COUNT_OF(parameters->numbers)];
            sqlite3_bind_blob64(statement, index + 1, blob.size ? blob.data : "", blob.size, SQLITE_STATIC);
        }
    }
}

bool database_run(database_t *database, const char *sql, const parameters_t *parameters, row_handler_t *handle_row,
                  void *context, char **error) {
    sqlite3_stmt *statement = prepared(database, sql);
    if (!statement) {
        return fail_with_cause(database, error);
    }
    bind(statement, parameters);
    int status = sqlite3_step(statement);
    while (status == SQLITE_ROW && (!handle_row || handle_row(context, statement, error))) {
        status = sqlite3_step(statement);
    }
    bool good =
        status == SQLITE_DONE || (status == SQLITE_ROW ? !*error || fail(error, "%s: %s", database->path, *error)
                                                       : fail_with_cause(database, error));
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return good;
}

bool database_run_script(database_t *database, const char *sql, char **error) {
    return sqlite3_exec(database->connection, sql, NULL, NULL, NULL) == SQLITE_OK || fail_with_cause(database, error);
}

static bool take_number(void *number, sqlite3_stmt *row, char **error) {
    *(int64_t *)number = sqlite3_column_int64(row, 0);
    return false;
}

bool database_read_number(database_t *database, const char *sql, int64_t *number, char **error) {
    *number = 0;
    return database_run(database, sql, NULL, take_number, number, error);
}

bytes_t row_bytes(sqlite3_stmt *row, int column) {
    char *data = (char *)sqlite3_column_blob(row, column);
    return (bytes_t){.data = data, .size = sqlite3_column_bytes(row, column)};
}

char *row_text_copy(sqlite3_stmt *row, int column) {
    return text_copy((const char *)sqlite3_column_text(row, column));
}
