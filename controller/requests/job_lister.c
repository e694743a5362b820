#include "controller/requests/job_lister.h"

#include "common/limits.h"
#include "controller/requests/job_row.h"

enum { JOBS_PER_SLICE = 250, PAGES_PER_SLICE = 8 };

typedef struct {
    int64_t job_id;
    bytes_t row; // packed; empty if the job is not listed
} listed_t;

struct job_lister {
    job_query_t query;
    criteria_t criteria;
    selection_t *selection;
    row_extras_t extras;
    bool with_plan;

    listed_t *listed;     // one for each job that has been visited, by id
    int64_t change_count; // of the job table, when they were last up to date
    int64_t slice_size;

    bool has_all_rows;
    ptrdiff_t bound_count; // of those listed, into these:
    bytes_t *pages;
};

static bool wants(const job_query_t *query, const char *field) {
    EACH(path, query->fields) {
        if (text_starts_with(*path, field)) {
            return true;
        }
    }
    return !query->fields;
}

static bytes_t pack_row(const job_lister_t *lister, const call_t *call, const match_t *match, const job_t *job) {
    AUTO(job_row_release) job_row_t row = job_row_of(call->scheduler, match, job, lister->extras);
    if (lister->with_plan) {
        job_row_add_plan(call->scheduler, match, &row);
    }
    if (lister->query.planned && (row.state != JOB_PENDING || !row.start_time_ms)) {
        return (bytes_t){0};
    }
    AUTO(bytes_free) bytes_t roomy = record_pack_selected(job_row_type(), &row, lister->selection);
    return bytes_copy(roomy.data, roomy.size);
}

static bytes_t row_if_listed(const job_lister_t *lister, const call_t *call, job_entry_t *job) {
    job_t scratch;
    const job_t *record = job ? job_peek(job, &scratch) : NULL;
    bool is_listed = record && criteria_are_met(call, &lister->criteria, record);
    return is_listed ? pack_row(lister, call, &(match_t){.job = job}, record) : (bytes_t){0};
}

static bool add_named_jobs(job_lister_t *lister, call_t *call) {
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &lister->query.filter, false, &found)) {
        return false;
    }
    EACH(match, found.matches) {
        job_t scratch;
        arrput(lister->listed,
               ((listed_t){match->job->id, pack_row(lister, call, match, job_peek(match->job, &scratch))}));
    }
    lister->has_all_rows = true;
    return !lister->query.must_exist || found.some_job_is_known || refuse(call->problem, PROBLEM_INVALID_JOB);
}

job_lister_t *job_lister_new(call_t *call, const job_query_t *query) {
    AUTO(job_lister_destroy) job_lister_t *lister = NEW(job_lister_t);
    *lister = (job_lister_t){
        .query = job_query_copy(query),
        .selection = query->fields ? selection_new(job_row_type(), query->fields) : NULL,
        .extras.paths = wants(query, "input_path") || wants(query, "output_path") || wants(query, "error_path"),
        .extras.tres = wants(query, "tres"),
        .with_plan = query->planned || wants(query, "start_time_ms") || wants(query, "end_time_ms") ||
                     wants(query, "planned_nodes"),
        .change_count = call->cluster->jobs.change_count,
        .slice_size = JOBS_PER_SLICE,
    };
    bool is_accepted = query->filter.ids ? add_named_jobs(lister, call)
                                         : criteria_prepare(call, &lister->query.filter, false, &lister->criteria);
    return is_accepted ? TAKE(lister) : NULL;
}

static void drop_rows(job_lister_t *lister) {
    for (ptrdiff_t index = lister->bound_count; index < arrlen(lister->listed); index++) {
        bytes_free(&lister->listed[index].row);
    }
    arrfree(lister->listed);
}

void job_lister_destroy(job_lister_t **lister) {
    AUTO_FREE job_lister_t *ending = TAKE(*lister);
    if (ending) {
        drop_rows(ending);
        pages_free(&ending->pages);
        selection_destroy(&ending->selection);
        criteria_clear(&ending->criteria);
        job_query_clear(&ending->query);
    }
}

static int compare_listed(const void *a, const void *b) {
    return COMPARE(((const listed_t *)a)->job_id, ((const listed_t *)b)->job_id);
}

// A new job has a higher id than any other, so its turn is still to come. If the changes are too many to follow, the
// listing starts again, and faster.
static void catch_up(job_lister_t *lister, const call_t *call) {
    job_table_t *jobs = &call->cluster->jobs;
    for (int64_t count = lister->change_count; lister->listed && count < jobs->change_count; count++) {
        listed_t wanted = {.job_id = job_table_changed_id(jobs, count)};
        listed_t *entry = bsearch(&wanted, lister->listed, arrlenu(lister->listed), sizeof wanted, compare_listed);
        if (entry) {
            bytes_free(&entry->row);
            entry->row = row_if_listed(lister, call, job_table_find(jobs, entry->job_id));
        } else if (!wanted.job_id) {
            drop_rows(lister);
            lister->slice_size *= 2;
        }
    }
}

// The slice grows by what has changed, so that the end is reached however fast jobs are submitted.
static void add_slice(job_lister_t *lister, const call_t *call) {
    job_table_t *jobs = &call->cluster->jobs;
    catch_up(lister, call);
    int64_t count = lister->slice_size + MIN(jobs->change_count - lister->change_count, CHANGES_REMEMBERED);
    job_entry_t *job = job_table_from(jobs, lister->listed ? arrlast(lister->listed).job_id + 1 : 0);
    for (job_entry_t *next = NULL; job && count > 0; job = next, count--) {
        next = job_table_next(job);
        job_prefetch(next);
        arrput(lister->listed, ((listed_t){job->id, row_if_listed(lister, call, job)}));
    }
    lister->change_count = jobs->change_count;
    lister->has_all_rows = !job;
}

static void bind_page(job_lister_t *lister) {
    AUTO_ARRAY bytes_t *rows = NULL;
    size_t bytes = 0;
    while (lister->bound_count < arrlen(lister->listed) && arrlen(rows) < ROWS_PER_PAGE && bytes <= PAGE_BYTES) {
        bytes_t row = lister->listed[lister->bound_count++].row;
        if (row.data) {
            arrput(rows, row);
            bytes += row.size;
        }
    }
    if (rows) {
        arrput(lister->pages, record_pack_list_of_packed("rows", rows));
    }
    EACH(row, rows) {
        bytes_free(row);
    }
}

void job_lister_continue(call_t *call) {
    job_lister_t *lister = call->unfinished;
    if (!lister->has_all_rows) {
        add_slice(lister, call);
    }
    for (int count = 0; lister->has_all_rows && count < PAGES_PER_SLICE; count++) {
        bind_page(lister);
    }
    if (lister->has_all_rows && lister->bound_count == arrlen(lister->listed)) {
        if (!lister->pages) {
            arrput(lister->pages, record_pack(job_listing_type(), &(job_listing_t){0}));
        }
        call->pages = TAKE(lister->pages);
        job_lister_destroy(&call->unfinished);
    }
}
