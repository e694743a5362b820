#include "controller/store/damage.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/limits.h"

#define USE_MARK "%s-made"

bool damage_advise(char **error) {
    return fail(error,
                "%s. The database is damaged: bring back a backup with `jitney restore FILE`, or move its folder aside "
                "to start with an empty queue",
                *error);
}

static bool take_verdict(void *context, sqlite3_stmt *row, char **error) {
    AUTO_FREE char *verdict = row_text_copy(row, 0);
    if (text_equal(verdict, "ok")) {
        return true;
    }
    AUTO_TEXTS char **lines = text_split(verdict, "\n");
    *error = texts_join(lines, " ");
    return damage_advise(error);
}

bool damage_check(database_t *database, char **error) {
    int64_t table_count = 0;
    int64_t bytes = 0;
    if (!database_read_number(database, "SELECT count(*) FROM sqlite_master", &table_count, error) ||
        !database_read_number(database, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                              &bytes, error)) {
        return false;
    }
    AUTO_FREE char *mark = text_format(USE_MARK, database->path);
    if (table_count == 0 && access(mark, F_OK) == 0) {
        text_replace_formatted(error, "%s was in use, and is now empty or missing", database->path);
        return damage_advise(error);
    }
    return bytes > MAX_CHECKED_DATABASE_BYTES ||
           database_run(database, "PRAGMA quick_check(1)", NULL, take_verdict, NULL, error);
}

void damage_note_use(const database_t *database) {
    AUTO_FREE char *mark = text_format(USE_MARK, database->path);
    int file = open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0) { // else the next start makes it
        close(file);
    }
}
