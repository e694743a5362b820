// The real database, in a scratch folder: searching, purging, and backups.
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/host/file.h"
#include "common/limits.h"
#include "common/protocol/envelope.h"
#include "common/protocol/job_facts.h"
#include "controller/store/backup.h"
#include "controller/store/connections.h"
#include "controller/store/search.h"
#include "tests/unit/test.h"

#define assert_succeeds(call) ck_assert_msg(call, "%s", error)

typedef struct {
    char *dir;
    store_t *store;
    changes_t changes;
} shelf_t;

#define AUTO_SHELF AUTO(shelf_clear) shelf_t

static void shelf_open(shelf_t *shelf) {
    AUTO_FREE char *error = NULL;
    assert_succeeds(shelf->store = store_open(shelf->dir, &error));
}

static shelf_t shelf_new(void) {
    shelf_t shelf = {.dir = text_copy(P_tmpdir "/jitney-store-XXXXXX")};
    ck_assert(mkdtemp(shelf.dir));
    shelf_open(&shelf);
    return shelf;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static void shelf_clear(shelf_t *shelf) {
    store_close(&shelf->store);
    nftw(shelf->dir, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(shelf->dir);
}

static void commit(shelf_t *shelf) {
    AUTO_FREE char *error = NULL;
    assert_succeeds(store_commit(shelf->store, &shelf->changes, &error));
    changes_clear(&shelf->changes);
}

static void save(shelf_t *shelf, job_t job) {
    AUTO(bytes_free) bytes_t packed = record_pack(job_type(), &job);
    changes_save_job(&shelf->changes, &job, packed);
}

static void save_retired(shelf_t *shelf, job_t job) {
    save(shelf, job);
    changes_retire_job(&shelf->changes, job.id);
}

static void save_step(shelf_t *shelf, int64_t job_id, int64_t number) {
    step_t step = {.job_id = job_id, .number = number, .state = JOB_COMPLETED};
    AUTO(bytes_free) bytes_t packed = record_pack(step_type(), &step);
    changes_save_step(&shelf->changes, &step, packed);
}

// It waited from `from_ms` for 10, and ran for 10.
static job_t finished(int64_t id, int64_t uid, int64_t from_ms) {
    return (job_t){.id = id,
                   .uid = uid,
                   .state = JOB_COMPLETED,
                   .submit_time_ms = from_ms,
                   .eligible_time_ms = from_ms,
                   .start_time_ms = from_ms + 10,
                   .end_time_ms = from_ms + 20};
}

static job_t task_of(job_t job, int64_t array_id, const char *tasks) {
    job.array = (array_part_t){.job_id = array_id, .tasks = (char *)tasks};
    return job;
}

typedef struct {
    history_listing_t listing;
    int pages;
} found_t;

static found_t find(shelf_t *shelf, const history_filter_t *filter, void (*between_pages)(shelf_t *)) {
    AUTO(sieve_clear) sieve_t sieve = {0};
    AUTO_RECORD(problem) problem = {0};
    ck_assert(sieve_prepare(&sieve, filter, 1, &problem));
    AUTO(search_destroy) search_t *search = search_new(shelf->store, &sieve, NULL);
    AUTO_FREE char *error = NULL;
    found_t found = {0};
    do {
        assert_succeeds(search_read_page(search, &found.listing.rows, &error));
        found.pages++;
        if (between_pages) {
            between_pages(shelf);
        }
    } while (!search_is_over(search));
    return found;
}

// "1 2_3 4#1", where # gives the attempt.
static char *list(shelf_t *shelf, history_filter_t filter, const char *ids, const char *states) {
    AUTO_TEXTS char **named = filter.ids = text_split(ids, " ");
    AUTO_TEXTS char **wanted_states = filter.states = text_split(states, " ");
    AUTO_RECORD(history_listing) listing = find(shelf, &filter, NULL).listing;
    char *text = text_copy("");
    EACH(row, listing.rows) {
        AUTO_FREE char *name = job_name_for_commands(&row->job);
        text_append(&text, "%s%s", *text ? " " : "", name);
        if (row->job.restarts) {
            text_append(&text, "#%" PRId64, row->job.restarts);
        }
    }
    return text;
}

#define assert_lists(shelf, ids, states, expected, ...) \
    assert_owned_text(list(shelf, (history_filter_t){__VA_ARGS__}, ids, states), expected)

static int64_t count_rows(shelf_t *shelf, const char *sql) {
    AUTO_FREE char *error = NULL;
    int64_t count = 0;
    assert_succeeds(database_read_number(&shelf->store->reader, sql, &count, &error));
    return count;
}

TEST(a_period_takes_the_jobs_that_reach_into_it) {
    AUTO_SHELF shelf = shelf_new();
    save(&shelf, finished(1, 0, 100));
    save(&shelf, finished(2, 0, 200));
    save(&shelf, (job_t){.id = 3, .submit_time_ms = 50, .eligible_time_ms = 150});
    save(&shelf, (job_t){.id = 4, .submit_time_ms = 50, .hold = HOLD_USER});
    commit(&shelf);
    assert_lists(&shelf, "", "", "1 2 3", .since_ms = 120);
    assert_lists(&shelf, "", "", "2 3", .since_ms = 121);
    assert_lists(&shelf, "", "", "1", .until_ms = 149);
    assert_lists(&shelf, "4 2 2", "", "2 4", 0);
    assert_lists(&shelf, "", "PENDING", "2 3", .since_ms = 205, .until_ms = 205);
    assert_lists(&shelf, "", "COMPLETED", "1", .since_ms = 110, .until_ms = 215);
}

TEST(tasks_are_listed_with_their_array_and_cut_out_of_a_range) {
    AUTO_SHELF shelf = shelf_new();
    job_t cancelled = task_of(finished(1, 0, 100), 1, "3-9");
    cancelled.state = JOB_CANCELLED;
    save(&shelf, cancelled);
    save(&shelf, finished(2, 0, 100));
    save(&shelf, task_of(finished(3, 0, 100), 1, "2"));
    save(&shelf, task_of(finished(4, 0, 100), 1, "1"));
    commit(&shelf);
    assert_lists(&shelf, "", "", "1_1 1_2 1_[3-9] 2", 0);
    assert_lists(&shelf, "1_5", "", "1_5", 0);
    assert_lists(&shelf, "1_[2-4] 1_9 1_77", "", "1_2 1_[3-4,9]", 0);
    assert_lists(&shelf, "1_2 1", "", "1_1 1_2 1_[3-9]", 0);
    assert_lists(&shelf, "3", "", "1_2", 0);
    assert_lists(&shelf, "2_1", "", "", 0);
}

TEST(of_a_requeued_job_the_last_run_in_the_period_is_listed) {
    AUTO_SHELF shelf = shelf_new();
    job_t first = finished(1, 0, 100);
    first.state = JOB_PENDING;
    changes_save_attempt(&shelf.changes, &first);
    job_t second = finished(1, 0, 200);
    second.restarts = 1;
    save(&shelf, second);
    commit(&shelf);
    assert_lists(&shelf, "1", "", "1#1", 0);
    assert_lists(&shelf, "1", "", "1 1#1", .every_attempt = true);
    assert_lists(&shelf, "", "", "1", .until_ms = 150);
    assert_lists(&shelf, "", "REQUEUED", "1", 0);
}

static void purge_all(shelf_t *shelf) {
    changes_purge_jobs(&shelf->changes, MAX_TIME_MS);
    commit(shelf);
}

TEST(the_pages_of_a_listing_are_one_view_and_do_not_hold_up_commits) {
    AUTO_SHELF shelf = shelf_new();
    int64_t count = 2 * HISTORY_RECORDS_PER_PAGE + 1;
    for (int64_t id = 1; id <= count; id++) {
        save_retired(&shelf, finished(id, 0, 100));
    }
    commit(&shelf);
    found_t found = find(&shelf, &(history_filter_t){0}, purge_all);
    AUTO_RECORD(history_listing) listing = found.listing;
    ck_assert_int_eq(found.pages, 3);
    ck_assert_int_eq(arrlen(listing.rows), count);
    ck_assert_int_eq(arrlast(listing.rows).job.id, count);
    assert_lists(&shelf, "", "", "", 0);
}

TEST(a_job_with_many_steps_goes_on_over_several_pages) {
    AUTO_SHELF shelf = shelf_new();
    save(&shelf, finished(1, 0, 100));
    save(&shelf, finished(2, 0, 100));
    int64_t count = 2 * HISTORY_RECORDS_PER_PAGE + 7;
    for (int64_t number = 0; number < count; number++) {
        save_step(&shelf, 1, number);
    }
    commit(&shelf);
    AUTO_RECORD(history_listing) listing = find(&shelf, &(history_filter_t){0}, NULL).listing;
    ck_assert_int_eq(arrlen(listing.rows), 4);
    int64_t next = 0;
    EACH(row, listing.rows) {
        EACH(step, row->steps) {
            ck_assert_int_eq(step->number, next++);
        }
        ck_assert_int_eq(row->continues, next < count);
    }
    ck_assert_int_eq(next, count);
}

// In steps of SQLite's virtual machine, for the newest job, the newest task and one user's latest jobs.
static int64_t cost_of_searches(int64_t older_jobs) {
    AUTO_SHELF shelf = shelf_new();
    for (int64_t id = 1; id <= older_jobs; id++) {
        AUTO_FREE char *task = text_format("%" PRId64, id);
        job_t job = task_of(finished(id, 7, 100), 1, task);
        changes_save_attempt(&shelf.changes, &job);
        save_retired(&shelf, finished(id + 10000, 8, 1000));
    }
    save(&shelf, task_of(finished(20000, 7, 1000), 1, "20000"));
    commit(&shelf);
    AUTO_ARRAY int64_t *uids = NULL;
    arrput(uids, 7);
    assert_lists(&shelf, "20000", "", "1_20000", 0);
    assert_lists(&shelf, "1_20000", "", "1_20000", 0);
    assert_lists(&shelf, "", "", "1_20000", .uids = uids, .since_ms = 500);
    assert_lists(&shelf, "", "", "", .since_ms = 5000);
    int64_t cost = 0;
    const database_t *reader = &shelf.store->spare_readers[0];
    for (ptrdiff_t index = 0; index < hmlen(reader->statements); index++) {
        cost += sqlite3_stmt_status(reader->statements[index].value, SQLITE_STMTSTATUS_VM_STEP, false);
    }
    return cost;
}

TEST(a_search_costs_the_same_however_long_the_history_is) {
    int64_t cost = cost_of_searches(2);
    ck_assert_int_gt(cost, 0);
    ck_assert_int_eq(cost_of_searches(500), cost);
}

static void save_script(shelf_t *shelf, int64_t family_id, char *text) {
    changes_save_contents(&shelf->changes, family_id, (bytes_t){text, strlen(text)}, &(job_context_t){0});
}

static int64_t last_job_id(shelf_t *shelf) {
    AUTO_RECORD(recovery) recovery = {0};
    AUTO_FREE char *error = NULL;
    assert_succeeds(store_recover(shelf->store, &recovery, &error));
    return recovery.snapshot.last_job_id;
}

TEST(a_purge_takes_all_of_old_jobs_but_not_their_ids) {
    AUTO_SHELF shelf = shelf_new();
    save_retired(&shelf, finished(1, 0, 900));
    save(&shelf, finished(2, 0, 100)); // still in the queue
    job_t old = finished(3, 0, 100);
    changes_save_attempt(&shelf.changes, &old);
    save_retired(&shelf, old);
    save_step(&shelf, 3, 0);
    save_script(&shelf, 3, "true");
    changes_drop_contents(&shelf.changes, 3, (kept_contents_t){.script = true});
    commit(&shelf);
    ck_assert_int_eq(count_rows(&shelf, "SELECT count(*) FROM contents"), 1);
    changes_purge_jobs(&shelf.changes, 500);
    commit(&shelf);
    assert_lists(&shelf, "", "", "1 2", .every_attempt = true);
    ck_assert_int_eq(count_rows(&shelf, "SELECT (SELECT count(*) FROM steps) + (SELECT count(*) FROM contents) + "
                                        "(SELECT count(*) FROM families) + (SELECT count(*) FROM attempts)"),
                     0);
    ck_assert_int_eq(last_job_id(&shelf), 3);
}

TEST(a_purge_spares_the_tasks_of_an_array_that_is_still_in_the_queue) {
    AUTO_SHELF shelf = shelf_new();
    save_script(&shelf, 1, "true");
    save(&shelf, task_of((job_t){.id = 1, .submit_time_ms = 1, .eligible_time_ms = 1}, 1, "2-3"));
    save_retired(&shelf, task_of(finished(2, 0, 100), 1, "1"));
    purge_all(&shelf);
    assert_lists(&shelf, "1", "", "1_1 1_[2-3]", 0);
}

TEST(a_script_stays_while_any_job_has_it) {
    AUTO_SHELF shelf = shelf_new();
    save_script(&shelf, 1, "same");
    save_script(&shelf, 2, "same");
    changes_drop_contents(&shelf.changes, 1, (kept_contents_t){0});
    commit(&shelf);
    AUTO(bytes_free) bytes_t script = {0};
    AUTO_FREE char *error = NULL;
    assert_succeeds(store_read_contents(shelf.store, 2, &script, NULL, &error));
    ck_assert_str_eq(script.data, "same");
    changes_drop_contents(&shelf.changes, 2, (kept_contents_t){0});
    commit(&shelf);
    ck_assert_int_eq(count_rows(&shelf, "SELECT count(*) FROM contents"), 0);
}

TEST(a_commit_that_fails_writes_nothing_and_the_next_succeeds) {
    AUTO_SHELF shelf = shelf_new();
    save(&shelf, finished(1, 0, 100));
    save_script(&shelf, 1, "once");
    save_script(&shelf, 1, "twice");
    AUTO_FREE char *error = NULL;
    ck_assert(!store_commit(shelf.store, &shelf.changes, &error));
    assert_contains(error, DATABASE_FILE);
    changes_clear(&shelf.changes);
    save(&shelf, finished(2, 0, 100));
    commit(&shelf);
    assert_lists(&shelf, "", "", "2", 0);
}

static const struct {
    const char *sql;
    const char *complaint;
} foreign_databases[] = {
    {"PRAGMA user_version = 99", "has format version 99"},
    {"PRAGMA application_id = 1", "is not a Jitney database"},
};

TEST_EACH(a_database_of_another_kind_is_refused, COUNT_OF(foreign_databases)) {
    AUTO_SHELF shelf = shelf_new();
    AUTO_FREE char *error = NULL;
    assert_succeeds(database_run_script(&shelf.store->writer, foreign_databases[_i].sql, &error));
    store_close(&shelf.store);
    ck_assert(!store_open(shelf.dir, &error));
    assert_contains(error, foreign_databases[_i].complaint);
}

TEST(a_restore_renews_the_stream_holds_unfinished_jobs_and_keeps_ids_going_up) {
    AUTO_SHELF shelf = shelf_new();
    save(&shelf, finished(1, 0, 100));
    save(&shelf, (job_t){.id = 2, .submit_time_ms = 100, .eligible_time_ms = 100});
    commit(&shelf);
    AUTO_FREE char *path = text_format("%s/copy", shelf.dir);
    AUTO_FREE char *error = NULL;
    assert_succeeds(backup_take(shelf.dir, path, &error));
    save(&shelf, finished(3, 0, 100));
    commit(&shelf);
    AUTO_RECORD(recovery) before = {0};
    assert_succeeds(store_recover(shelf.store, &before, &error));
    store_close(&shelf.store);

    restoration_t outcome = {0};
    assert_succeeds(backup_restore(shelf.dir, path, true, &outcome, &error));
    free(outcome.replaced_path);
    shelf_open(&shelf);
    AUTO_RECORD(recovery) after = {0};
    assert_succeeds(store_recover(shelf.store, &after, &error));
    ck_assert_str_ne(after.stream, before.stream);
    ck_assert_int_eq(after.snapshot.last_job_id, 3);
    ck_assert_int_eq(arrlen(after.snapshot.jobs), 2);
    ck_assert_int_eq(after.snapshot.jobs[0].hold, HOLD_NONE);
    ck_assert_int_eq(after.snapshot.jobs[1].hold, HOLD_USER);
}

// Whatever is cut off the end of a backup, the database stays as it was.
TEST_EACH(a_backup_that_is_cut_short_is_not_restored, 4) {
    AUTO_SHELF shelf = shelf_new();
    AUTO_FREE char *path = text_format("%s/copy", shelf.dir);
    AUTO_FREE char *error = NULL;
    assert_succeeds(backup_take(shelf.dir, path, &error));
    save(&shelf, finished(1, 0, 100));
    commit(&shelf);
    store_close(&shelf.store);
    AUTO(bytes_free) bytes_t whole = {0};
    assert_succeeds(file_read(path, MIB, &whole, &error));
    assert_succeeds(file_replace(path, whole.data, whole.size * _i / 4, 0600, &error));

    ck_assert(!backup_restore(shelf.dir, path, true, &(restoration_t){0}, &error));
    assert_contains(error, path);
    shelf_open(&shelf);
    assert_lists(&shelf, "", "", "1", 0);
    AUTO_FREE char *folder = text_format("%s/state", shelf.dir);
    AUTO_TEXTS char **files = file_list_folder(folder);
    EACH(file, files) {
        ck_assert_msg(!text_starts_with(*file, DATABASE_FILE "."), "%s is left", *file);
    }
}

TEST(of_one_commits_writes_to_a_topic_or_an_account_the_last_counts) {
    AUTO_SHELF shelf = shelf_new();
    changes_save_accounts(&shelf.changes, "dropped", &(account_story_t){0});
    changes_save_accounts(&shelf.changes, "kept", NULL);
    changes_save_accounts(&shelf.changes, "dropped", NULL);
    changes_save_accounts(&shelf.changes, "kept", &(account_story_t){0});
    for (int64_t sequence = 1; sequence <= 3; sequence++) {
        changes_save_event(&shelf.changes,
                           &(event_header_t){.topic = sequence % 2 ? "odd" : "even", .sequence = sequence}, EMPTY_BODY);
    }
    commit(&shelf);
    AUTO_FREE char *error = NULL;
    int64_t number = 0;
    assert_succeeds(
        database_read_number(&shelf.store->reader, "SELECT group_concat(key) = 'kept' FROM accounts", &number, &error));
    ck_assert_int_eq(number, true);
    assert_succeeds(database_read_number(&shelf.store->reader, "SELECT sum(latest) FROM topics", &number, &error));
    ck_assert_int_eq(number, 2 + 3);
}
