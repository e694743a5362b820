// Opening the database and committing to it.
#include <sys/stat.h>

#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "controller/store/connections.h"
#include "controller/store/damage.h"
#include "controller/store/schema.h"

store_t *store_open(const char *dir, char **error) {
    AUTO_FREE char *folder = text_format("%s/" STATE_FOLDER, dir);
    AUTO_FREE char *path = text_format("%s/" DATABASE_FILE, folder);
    AUTO(store_close) store_t *store = NEW(store_t);
    umask(0077); // it holds every user's environment
    bool opened = file_make_folders(folder, 0700, error) &&
                  database_open(&store->writer, path, DATABASE_CREATE, error) && damage_check(&store->writer, error) &&
                  schema_prepare(&store->writer, error) && database_open(&store->reader, path, DATABASE_READ, error);
    if (opened) {
        damage_note_use(&store->writer);
    }
    return opened ? TAKE(store) : NULL;
}

void store_close(store_t **store) {
    if (*store) {
        EACH(spare, (*store)->spare_readers) {
            database_close(spare);
        }
        arrfree((*store)->spare_readers);
        database_close(&(*store)->reader);
        database_close(&(*store)->writer);
        free(TAKE(*store));
    }
}

static bool write_all(database_t *database, const changes_t *changes, char **error) {
    EACH(change, changes->list) {
        if (!database_run(database, change->sql, &change->parameters, NULL, NULL, error)) {
            return false;
        }
    }
    return true;
}

bool store_can_write(store_t *store) {
    AUTO_FREE char *error = NULL;
    return database_run(&store->writer, "UPDATE stream SET rowid = rowid + 1", NULL, NULL, NULL, &error);
}

bool store_commit(store_t *store, const changes_t *changes, char **error) {
    database_t *database = &store->writer;
    if (database_run(database, "BEGIN IMMEDIATE", NULL, NULL, NULL, error) && write_all(database, changes, error) &&
        database_run(database, "COMMIT", NULL, NULL, NULL, error)) {
        return true;
    }
    AUTO_FREE char *if_already_rolled_back = NULL;
    database_run(database, "ROLLBACK", NULL, NULL, NULL, &if_already_rolled_back);
    // If only the sync failed, the whole transaction lies in the log, where the next start would take it for committed.
    // Any write takes its place there, even one that fails in the same way.
    store_can_write(store);
    return false;
}
