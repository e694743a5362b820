// job.list
#include "common/limits.h"
#include "controller/requests/job_row.h"
#include "controller/requests/job_walk.h"

enum { PAGES_PER_SLICE = 8 };

typedef struct {
    long_answer_t answer;
    job_query_t query;
    criteria_t criteria;
    selection_t *selection;
    row_extras_t extras;
    bool with_plan;
    job_walk_t walk;
} lister_t;

static bool wants(const job_query_t *query, const char *field) {
    EACH(path, query->fields) {
        if (text_starts_with(*path, field)) {
            return true;
        }
    }
    return !query->fields;
}

static bytes_t pack_row(const lister_t *lister, const call_t *call, const match_t *match, const job_t *job) {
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

static bytes_t row_if_listed(const void *context, const call_t *call, job_entry_t *job, const job_t *record) {
    const lister_t *lister = context;
    return criteria_are_met(call, &lister->criteria, record) ? pack_row(lister, call, &(match_t){.job = job}, record)
                                                             : (bytes_t){0};
}

static bool add_named_jobs(lister_t *lister, call_t *call) {
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &lister->query.filter, false, &found)) {
        return false;
    }
    EACH(match, found.matches) {
        job_t scratch;
        arrput(lister->walk.rows,
               (walked_row_t){.packed = pack_row(lister, call, match, job_peek(match->job, &scratch))});
    }
    lister->walk.is_over = true;
    return !lister->query.must_exist || found.some_job_is_known || refuse(call->problem, PROBLEM_INVALID_JOB);
}

// False if no row was left for it.
static bool bind_page(lister_t *lister) {
    AUTO_ARRAY bytes_t *rows = NULL;
    size_t bytes = 0;
    for (walked_row_t row;
         arrlen(rows) < ROWS_PER_PAGE && bytes <= PAGE_BYTES && job_walk_take_row(&lister->walk, &row);) {
        arrput(rows, row.packed);
        bytes += row.packed.size;
    }
    if (rows) {
        arrput(lister->answer.pages, record_pack_list_of_packed("rows", rows));
    }
    EACH(row, rows) {
        bytes_free(row);
    }
    return rows;
}

static bool proceed(long_answer_t *answer, const call_t *call) {
    lister_t *lister = (lister_t *)answer;
    if (!lister->walk.is_over) {
        job_walk_continue(&lister->walk, call);
    }
    for (int count = 0; lister->walk.is_over && count < PAGES_PER_SLICE; count++) {
        if (!bind_page(lister)) {
            return false;
        }
    }
    return true;
}

static void clear(long_answer_t *answer) {
    lister_t *lister = (lister_t *)answer;
    job_walk_clear(&lister->walk);
    selection_destroy(&lister->selection);
    criteria_clear(&lister->criteria);
    job_query_clear(&lister->query);
}

bool handle_job_list(call_t *call, const job_query_t *request, job_listing_t *reply) {
    lister_t *lister = NEW(lister_t);
    *lister = (lister_t){
        .answer = {.verb = &verb_job_list, .proceed = proceed, .clear = clear},
        .query = job_query_copy(request),
        .selection = request->fields ? selection_new(job_row_type(), request->fields) : NULL,
        .extras.paths = wants(request, "input_path") || wants(request, "output_path") || wants(request, "error_path"),
        .extras.tres = wants(request, "tres"),
        .with_plan = request->planned || wants(request, "start_time_ms") || wants(request, "end_time_ms") ||
                     wants(request, "planned_nodes"),
        .walk = {.make_row = row_if_listed, .context = lister},
    };
    call->unfinished = &lister->answer;
    return request->filter.ids ? add_named_jobs(lister, call)
                               : criteria_prepare(call, &lister->query.filter, false, &lister->criteria);
}
