// fill DIR COUNT: gives a stopped cluster a long history, of copies of its job 1. They go back from now, at a steady
// rate and from a steady set of users, so that the last day is the same whatever COUNT is.
#include <stdio.h>

#include "common/host/clock.h"
#include "controller/store/store.h"

enum { JOBS_PER_DAY = 1000, MS_PER_DAY = 24 * 3600 * 1000, RUN_MS = 60000 };
enum { USERS = 20, FIRST_UID = 50000, JOBS_PER_COMMIT = 20000 };

static void add_copy(changes_t *changes, job_t job, int64_t id, int64_t end_ms) {
    job.id = id;
    job.uid = FIRST_UID + id % USERS;
    job.submit_time_ms = job.eligible_time_ms = job.start_time_ms = job.script_time_ms = end_ms - RUN_MS;
    job.end_time_ms = end_ms;
    AUTO(bytes_free) bytes_t packed = record_pack(job_type(), &job);
    changes_save_job(changes, &job, packed);
    changes_retire_job(changes, id);
}

static bool fill(const char *dir, int64_t count, char **error) {
    AUTO(store_close) store_t *store = store_open(dir, error);
    AUTO_RECORD(snapshot) first = {0};
    if (!store || !store_read_jobs(store, 1, &first.jobs, error) || (!first.jobs && !fail(error, "run a job first"))) {
        return false;
    }
    int64_t now_ms = clock_wall_ms();
    AUTO(changes_clear) changes_t changes = {0};
    for (int64_t id = 2; id <= count; id++) {
        add_copy(&changes, first.jobs[0], id, now_ms - (count - id) * (MS_PER_DAY / JOBS_PER_DAY));
        if (id % JOBS_PER_COMMIT == 0 || id == count) {
            if (!store_commit(store, &changes, error)) {
                return false;
            }
            changes_clear(&changes);
        }
    }
    return true;
}

int main(int argc, char **argv) {
    int64_t count = 0;
    AUTO_FREE char *error = NULL;
    if (argc != 3 || !text_to_integer(argv[2], 1, INT32_MAX, &count) || !fill(argv[1], count, &error)) {
        fprintf(stderr, "%s\n", text_or(error, "usage: fill DIR COUNT"));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
