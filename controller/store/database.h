// One SQLite connection, with each statement prepared once. For the files of store/ only.
#pragma once

#include <sqlite3.h>

#include "common/base/bytes.h"
#include "common/base/text.h"

typedef struct {
    sqlite3 *connection;
    char *path;
    struct {
        const char *key; // the address of the SQL text, which must be a constant
        sqlite3_stmt *value;
    } * statements;
} database_t;

// In SQL, ?1 to ?4 are the numbers and ?5 and ?6 the blobs.
typedef struct {
    int64_t numbers[4];
    bytes_t blobs[2];
} parameters_t;

typedef enum {
    DATABASE_READ = SQLITE_OPEN_READONLY,
    DATABASE_WRITE = SQLITE_OPEN_READWRITE,
    DATABASE_CREATE = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
} database_access_t;

// It must be closed even if this fails.
bool database_open(database_t *database, const char *path, database_access_t access, char **error);
void database_close(database_t *database);

// Called for each row. To stop early it returns false, with an error if it failed.
typedef bool row_handler_t(void *context, sqlite3_stmt *row, char **error);

// `parameters` and `handle_row` may be NULL. Errors name the file and the cause.
bool database_run(database_t *database, const char *sql, const parameters_t *parameters, row_handler_t *handle_row,
                  void *context, char **error);

// Several statements, without parameters.
bool database_run_script(database_t *database, const char *sql, char **error);

// The first column of the first row; 0 if there is none.
bool database_read_number(database_t *database, const char *sql, int64_t *number, char **error);

// Valid until the next row.
bytes_t row_bytes(sqlite3_stmt *row, int column);
char *row_text_copy(sqlite3_stmt *row, int column);
