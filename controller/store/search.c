#include "controller/store/search.h"

#include <string.h>

#include "common/limits.h"
#include "common/protocol/job_facts.h"
#include "controller/store/connections.h"
#include "controller/store/schema.h"

enum { SPARE_CONNECTIONS = 4 };

// Where a record is, and where it belongs in the listing.
typedef struct {
    int64_t family_id;
    int64_t id;
    int32_t task;
    int32_t attempt;
} lead_t;

struct search {
    store_t *store;
    database_t database;
    const sieve_t *sieve;
    bool wants_steps;
    bool wants_command_line;
    bool wants_contents;

    bool begun;
    lead_t *leads; // all that the indexes cannot rule out
    ptrdiff_t next;
    int64_t next_step;   // of that lead
    int64_t last_listed; // the id in the last whole row
    size_t page_bytes;   // read for this page
    size_t page_records;
};

static bool asks_for_steps(char *const *fields) {
    EACH(field, fields) {
        if (text_starts_with(*field, "steps")) {
            return true;
        }
    }
    return !fields;
}

search_t *search_new(store_t *store, const sieve_t *sieve, char *const *fields) {
    search_t *search = NEW(search_t);
    *search = (search_t){
        .store = store,
        .database = arrlen(store->spare_readers) ? arrpop(store->spare_readers) : (database_t){0},
        .sieve = sieve,
        .wants_steps = asks_for_steps(fields),
        .wants_command_line = texts_contain(fields, "command_line"),
        .wants_contents = texts_contain(fields, "script") || texts_contain(fields, "environment"),
        .next_step = INT64_MIN,
    };
    return search;
}

void search_destroy(search_t **pointer) {
    AUTO_FREE search_t *search = TAKE(*pointer);
    if (!search) {
        return;
    }
    AUTO_FREE char *error = NULL;
    if (search->begun && arrlen(search->store->spare_readers) < SPARE_CONNECTIONS &&
        database_run(&search->database, "ROLLBACK", NULL, NULL, NULL, &error)) {
        arrput(search->store->spare_readers, search->database);
    } else {
        database_close(&search->database);
    }
    arrfree(search->leads);
}

static bool add_lead(void *context, sqlite3_stmt *row, char **error) {
    search_t *search = context;
    int64_t id = sqlite3_column_int64(row, 0);
    int64_t array_id = sqlite3_column_int64(row, 1);
    arrput(search->leads,
           ((lead_t){array_id ? array_id : id, id, sqlite3_column_int(row, 2), sqlite3_column_int(row, 3)}));
    return true;
}

#define LEADS_WHERE "SELECT id, array_id, task, attempt FROM runs WHERE "
#define IN_PERIOD "end_ms >= ?1 AND submit_ms <= ?2"

static bool add_leads(search_t *search, const char *sql, parameters_t parameters, char **error) {
    return database_run(&search->database, sql, &parameters, add_lead, search, error);
}

static bool add_tasks(search_t *search, int64_t array_id, int64_t first, int64_t last, char **error) {
    return add_leads(search, LEADS_WHERE "array_id = ?1 AND array_id != 0 AND task BETWEEN ?2 AND ?3",
                     (parameters_t){.numbers = {array_id, first, last}}, error);
}

static bool add_job(search_t *search, const wanted_job_t *job, char **error) {
    EACH(run, job->tasks.runs) {
        if (!add_tasks(search, job->id, run->first, run->last, error)) {
            return false;
        }
    }
    return add_tasks(search, job->id, job->tasks.runs ? TASK_RANGE : 0, INT32_MAX, error) &&
           add_leads(search, LEADS_WHERE "id = ?1", (parameters_t){.numbers = {job->id}}, error);
}

static bool add_all_leads(search_t *search, char **error) {
    const sieve_t *sieve = search->sieve;
    bool good = true;
    if (sieve->jobs) {
        EACH(job, sieve->jobs) {
            good = good && add_job(search, job, error);
        }
    } else if (sieve->uids) {
        EACH(uid, sieve->uids) {
            good = good && add_leads(search, LEADS_WHERE IN_PERIOD " AND uid = ?3",
                                     (parameters_t){.numbers = {sieve->since_ms, sieve->until_ms, *uid}}, error);
        }
    } else {
        good = add_leads(search, LEADS_WHERE IN_PERIOD, (parameters_t){.numbers = {sieve->since_ms, sieve->until_ms}},
                         error);
    }
    return good;
}

static int compare_records(const lead_t *a, const lead_t *b) {
    if (a->family_id != b->family_id) {
        return COMPARE(a->family_id, b->family_id);
    }
    return a->task != b->task ? COMPARE(a->task, b->task) : COMPARE(a->id, b->id);
}

static int compare_first_attempt_first(const void *a, const void *b) {
    int order = compare_records(a, b);
    return order ? order : COMPARE(((const lead_t *)a)->attempt, ((const lead_t *)b)->attempt);
}

static int compare_last_attempt_first(const void *a, const void *b) {
    int order = compare_records(a, b);
    return order ? order : compare_first_attempt_first(b, a);
}

static bool begin(search_t *search, char **error) {
    database_t *database = &search->database;
    search->begun =
        (database->connection || database_open(database, search->store->reader.path, DATABASE_READ, error)) &&
        database_run(database, "BEGIN", NULL, NULL, NULL, error);
    if (!search->begun || !add_all_leads(search, error)) {
        return false;
    }
    array_sort(search->leads,
               search->sieve->filter->every_attempt ? compare_first_attempt_first : compare_last_attempt_first);
    return true;
}

// A row, while it is being filled.
typedef struct {
    search_t *search;
    history_row_t *row;
} filling_t;

static bytes_t counted_bytes(search_t *search, sqlite3_stmt *row, int column) {
    bytes_t bytes = row_bytes(row, column);
    search->page_bytes += bytes.size;
    return bytes;
}

static bool page_is_full(const search_t *search) {
    return search->page_records >= HISTORY_RECORDS_PER_PAGE || search->page_bytes >= PAGE_BYTES;
}

static bool take_job(void *context, sqlite3_stmt *found, char **error) {
    const filling_t *to = context;
    return record_unpack(job_type(), counted_bytes(to->search, found, 0), &to->row->job, error);
}

static bool take_step(void *context, sqlite3_stmt *found, char **error) {
    const filling_t *to = context;
    if (page_is_full(to->search) && arrlen(to->row->steps) > 1) {
        to->row->continues = true;
        to->search->next_step = sqlite3_column_int64(found, 1);
        return false;
    }
    to->search->page_records++;
    arrput(to->row->steps, (step_t){0});
    return record_unpack(step_type(), counted_bytes(to->search, found, 0), &arrlast(to->row->steps), error);
}

static bool add_steps(search_t *search, history_row_t *row, char **error) {
    step_t script = {0};
    if (search->next_step == INT64_MIN && job_script_step(&row->job, &script)) {
        arrput(row->steps, script);
    }
    return database_run(&search->database,
                        "SELECT record, number FROM steps WHERE job_id = ?1 AND attempt = ?2 AND number >= ?3"
                        " ORDER BY number",
                        &(parameters_t){.numbers = {row->job.id, row->job.restarts, search->next_step}}, take_step,
                        &(filling_t){search, row}, error);
}

static bool take_contents(void *context, sqlite3_stmt *found, char **error) {
    const filling_t *to = context;
    bytes_t line = counted_bytes(to->search, found, 0);
    bytes_t script = counted_bytes(to->search, found, 1);
    bytes_t packed = counted_bytes(to->search, found, 2);
    to->row->command_line = line.size ? text_copy_part(line.data, line.size) : NULL;
    to->row->script = script.size ? bytes_copy(script.data, script.size) : (bytes_t){0};
    AUTO_RECORD(job_context) job_context = {0};
    bool good = !packed.size || record_unpack(job_context_type(), packed, &job_context, error);
    to->row->environment = TAKE(job_context.environment);
    return good;
}

static bool add_contents(search_t *search, history_row_t *row, char **error) {
    return database_run(&search->database,
                        "SELECT command_line, (SELECT data FROM contents WHERE ?2 AND id = script),"
                        "       (SELECT data FROM contents WHERE ?2 AND id = context) FROM families WHERE id = ?1",
                        &(parameters_t){.numbers = {job_family_id(&row->job), search->wants_contents}}, take_contents,
                        &(filling_t){search, row}, error);
}

static bool is_superfluous(const search_t *search, const lead_t *lead) {
    bool named_twice = lead > search->leads && compare_first_attempt_first(lead - 1, lead) == 0;
    return named_twice || (!search->sieve->filter->every_attempt && lead->id == search->last_listed);
}

static bool follow_lead(search_t *search, const lead_t *lead, history_row_t **rows, char **error) {
    AUTO_RECORD(history_row) row = {0};
    const char *sql = lead->attempt == ATTEMPT_LATEST ? "SELECT record FROM jobs WHERE id = ?1"
                                                      : "SELECT record FROM attempts WHERE id = ?1 AND attempt = ?2";
    if (!database_run(&search->database, sql, &(parameters_t){.numbers = {lead->id, lead->attempt}}, take_job,
                      &(filling_t){search, &row}, error)) {
        return false;
    }
    if (!sieve_passes(search->sieve, &row.job)) {
        return true;
    }
    search->page_records++;
    if ((search->wants_steps && !add_steps(search, &row, error)) ||
        ((search->wants_command_line || search->wants_contents) && !add_contents(search, &row, error))) {
        return false;
    }
    row.state = text_copy(history_state(&row.job));
    row.node_list = job_node_list(&row.job, false);
    search->last_listed = row.continues ? 0 : lead->id;
    arrput(*rows, TAKE(row));
    return true;
}

bool search_read_page(search_t *search, history_row_t **rows, char **error) {
    if (!search->begun && !begin(search, error)) {
        return false;
    }
    search->page_bytes = search->page_records = 0;
    for (; !search_is_over(search) && !page_is_full(search); search->next++) {
        const lead_t *lead = &search->leads[search->next];
        if (!is_superfluous(search, lead) && !follow_lead(search, lead, rows, error)) {
            return false;
        }
        if (*rows && arrlast(*rows).continues) {
            break;
        }
        search->next_step = INT64_MIN;
    }
    return true;
}

bool search_is_over(const search_t *search) {
    return search->next == arrlen(search->leads);
}
