#include "controller/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/protocol/job_facts.h"
#include "controller/store/connections.h"
#include "controller/store/schema.h"

// Subscribers must not take the events that follow a restore for those that they have seen.
#define RENEW_STREAM "UPDATE stream SET id = " NEW_STREAM_SQL

static bool fail_at(const char *path, char **error) {
    return fail(error, "%s: %s", path, strerror(errno));
}

static char *folder_of(const char *path) {
    AUTO_FREE char *copy = text_copy(path);
    return text_copy(dirname(copy));
}

// SQLite gives some relative names a meaning of its own.
static char *plain_name(const char *path) {
    return text_format("%s%s", *path == '/' ? "" : "./", path);
}

static bool flush_to_disk(const char *path, char **error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool good = (descriptor >= 0 && fsync(descriptor) == 0) || fail_at(path, error);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return good;
}

// A draft is a file that is to take another's place, and is removed unless it does.
static void draft_discard(char **draft) {
    if (*draft) {
        unlink(*draft);
        free(*draft);
    }
}

static bool draft_publish(char **draft, const char *path, char **error) {
    AUTO_FREE char *folder = folder_of(path);
    if (!flush_to_disk(*draft, error) || (rename(*draft, path) != 0 && !fail_at(path, error))) {
        return false;
    }
    free(TAKE(*draft));
    return flush_to_disk(folder, error);
}

// Only its owner can read the draft, for it holds every user's environment.
static bool draft_copy(const char *source_path, const char *path, char **draft, char **error) {
    AUTO(database_close) database_t source = {0};
    if ((access(source_path, R_OK) != 0 && !fail_at(source_path, error)) ||
        !database_open(&source, source_path, DATABASE_READ, error) || !schema_recognize(&source, error)) {
        return false;
    }
    AUTO_FREE char *name = text_format("%s.XXXXXX", path);
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0) {
        return fail_at(path, error);
    }
    close(descriptor);
    *draft = TAKE(name);
    return database_run(&source, "VACUUM INTO CAST(?5 AS TEXT)", &(parameters_t){.blobs = {{*draft, strlen(*draft)}}},
                        NULL, NULL, error) ||
           fail(error, "cannot copy to %s: %s", path, *error);
}

static bool check_target(const char *state_folder, const char *path, char **error) {
    AUTO_FREE char *folder = folder_of(path);
    struct stat target;
    struct stat state;
    if (stat(folder, &target) == 0 && stat(state_folder, &state) == 0 && target.st_dev == state.st_dev &&
        target.st_ino == state.st_ino) {
        return fail(error, "%s is beside the database itself; keep the backup elsewhere", path);
    }
    return lstat(path, &target) != 0 || S_ISREG(target.st_mode) || fail(error, "%s is not a plain file", path);
}

bool backup_take(const char *dir, const char *path, char **error) {
    AUTO_FREE char *root = plain_name(dir);
    AUTO_FREE char *state_folder = text_format("%s/" STATE_FOLDER, root);
    AUTO_FREE char *source = text_format("%s/" DATABASE_FILE, state_folder);
    AUTO_FREE char *target = plain_name(path);
    AUTO(draft_discard) char *draft = NULL;
    AUTO(database_close) database_t copy = {0};
    return check_target(state_folder, target, error) && draft_copy(source, target, &draft, error) &&
           database_open(&copy, draft, DATABASE_WRITE, error) && database_run_script(&copy, RENEW_STREAM, error) &&
           draft_publish(&draft, target, error);
}

typedef struct {
    bool hold;
    changes_t changes;
    int64_t count;
} review_t;

// A node that no longer has a step would otherwise be taken never to have received it, and be sent it again.
static bool review_job(void *context, sqlite3_stmt *row, char **error) {
    review_t *review = context;
    AUTO_RECORD(job) job = {0};
    if (!record_unpack(job_type(), row_bytes(row, 0), &job, error)) {
        return false;
    }
    if (job_is_finished(&job)) {
        return true;
    }
    EACH(step, job.steps) {
        text_set(&step->incarnation, "before the restore");
    }
    if (review->hold && job.hold == HOLD_NONE) {
        job.hold = HOLD_USER;
        job.eligible_time_ms = job.start_time_ms ? job.eligible_time_ms : 0;
    }
    AUTO(bytes_free) bytes_t packed = record_pack(job_type(), &job);
    changes_save_job(&review->changes, &job, packed);
    review->count++;
    return true;
}

// 0 if it is gone or cannot be read, which is the usual reason for a restore.
static int64_t last_job_id_in(const char *path) {
    AUTO(database_close) database_t database = {0};
    AUTO_FREE char *error = NULL;
    int64_t id = 0;
    bool known = database_open(&database, path, DATABASE_READ, &error) &&
                 database_read_number(&database, LAST_JOB_ID_SQL, &id, &error);
    return known ? id : 0;
}

static bool adapt(const char *draft, int64_t last_job_id, bool hold, restoration_t *outcome, char **error) {
    store_t store = {0};
    database_t *database = &store.writer;
    review_t review = {.hold = hold};
    bool good = database_open(database, draft, DATABASE_WRITE, error) && schema_prepare(database, error) &&
                database_run(database, "SELECT record FROM jobs WHERE queued", NULL, review_job, &review, error) &&
                store_commit(&store, &review.changes, error) && database_run_script(database, RENEW_STREAM, error) &&
                database_run(database, "UPDATE forgotten SET last_job_id = max(last_job_id, ?1)",
                             &(parameters_t){.numbers = {last_job_id}}, NULL, NULL, error) &&
                database_read_number(database, LAST_JOB_ID_SQL, &outcome->last_job_id, error);
    outcome->unfinished_jobs = review.count;
    changes_clear(&review.changes);
    database_close(database);
    return good;
}

// The old database gets a second name, so that there is no moment without one. Its log, which would ruin the new one,
// goes along.
static bool set_aside(const char *path, char **new_path, char **error) {
    static const char *const companions[] = {"-wal", "-shm"};
    AUTO_FREE char *aside = text_format("%s.replaced-%" PRId64, path, clock_wall_ms());
    bool existed = link(path, aside) == 0;
    if (!existed && errno != ENOENT) {
        return fail_at(aside, error);
    }
    for (size_t index = 0; index < COUNT_OF(companions); index++) {
        AUTO_FREE char *from = text_format("%s%s", path, companions[index]);
        AUTO_FREE char *to = text_format("%s%s", aside, companions[index]);
        if (rename(from, to) != 0 && errno != ENOENT) {
            return fail_at(from, error);
        }
    }
    *new_path = existed ? TAKE(aside) : NULL;
    return true;
}

bool backup_restore(const char *dir, const char *path, bool hold, restoration_t *outcome, char **error) {
    AUTO_FREE char *root = plain_name(dir);
    AUTO_FREE char *state_folder = text_format("%s/" STATE_FOLDER, root);
    AUTO_FREE char *target = text_format("%s/" DATABASE_FILE, state_folder);
    AUTO_FREE char *source = plain_name(path);
    AUTO(draft_discard) char *draft = NULL;
    return file_make_folders(state_folder, 0700, error) && draft_copy(source, target, &draft, error) &&
           adapt(draft, last_job_id_in(target), hold, outcome, error) &&
           set_aside(target, &outcome->replaced_path, error) && draft_publish(&draft, target, error);
}
