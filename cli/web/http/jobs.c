// /api/jobs, /api/jobs/ID and /api/plan. The mirror chooses the jobs, and the controller is asked only about those on
// the page that wait.
#include "cli/show/job.h"
#include "cli/web/http/routes.h"
#include "cli/web/model/job_line.h"
#include "common/host/clock.h"

#define JOB_PAGE_FIELDS(F)                         \
    F(INT, seq, "The last event that it takes in") \
    F(INT, total, "On all pages")                  \
    F(RECORDS(job_line), jobs, "In order")         \
    F(TEXTS, waiting, "The names by which to ask the controller about those that wait")
RECORD_TYPE(job_page, JOB_PAGE_FIELDS);

// One task stands for its range, as an array's id would bring all of its records.
static char *name_for_controller(const job_t *job) {
    return job->array.job_id ? show_task_id(job->array.job_id, job_first_task(job)) : show_job_id(job->id, &job->array);
}

static void add_line(job_page_t *page, const view_t *view, const mirrored_job_t *job) {
    arrput(page->jobs, job_line_of(job, view_time_ms(view, clock_steady_ms())));
    if (job->state == JOB_PENDING) {
        arrput(page->waiting, name_for_controller(&job->record));
    }
}

// Without an answer, the lines stay as the records have them.
static void complete_waiting(monitor_t *monitor, job_page_t *page) {
    AUTO_TEXTS char **fields = job_line_needed_fields();
    job_query_t query = {.filter.ids = page->waiting, .fields = fields};
    AUTO_RECORD(job_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!page->waiting || !monitor_ask(monitor, &verb_job_list, &query, &listing, &problem)) {
        return;
    }
    EACH(row, listing.rows) {
        EACH(line, page->jobs) {
            if (line->id == row->job.id && line->state == JOB_PENDING && row->state == JOB_PENDING) {
                job_line_complete(line, row);
            }
        }
    }
}

static response_t *respond_jobs(const job_page_t *jobs, page_t page) {
    json_t *items = memory_check(json_array());
    EACH(line, jobs->jobs) {
        json_array_append_new(items, record_to_json(job_line_type(), line));
    }
    return respond_page("jobs", items, page, jobs->total, jobs->seq);
}

static void fill_page(monitor_t *monitor, const job_choice_t *choice, page_t page, job_page_t *jobs) {
    AUTO_VIEW *view = monitor_look(monitor);
    AUTO_ARRAY const mirrored_job_t **chosen = jobs_choose(&view->mirror, choice);
    *jobs = (job_page_t){.seq = view->sequence, .total = arrlen(chosen)};
    EACH_ON_PAGE(job, chosen, page) {
        add_line(jobs, view, *job);
    }
}

response_t *serve_jobs(http_request_t *request) {
    page_t page;
    AUTO_SEARCH search = {0};
    job_choice_t choice = {.search = &search};
    if (!request_page(request, &page) || !request_search(request, &search) ||
        !request_choice(request, "stage", queue_stage_enumeration(), &choice.stage) ||
        !request_choice(request, "order", job_order_enumeration(), &choice.order) ||
        !request_integer(request, "after", 0, INT64_MAX, &choice.after_id)) {
        return NULL;
    }
    AUTO_RECORD(job_page) jobs = {0};
    fill_page(request->monitor, &choice, page, &jobs);
    complete_waiting(request->monitor, &jobs);
    return respond_jobs(&jobs, page);
}

static int compare_starts(const void *first, const void *second) {
    const job_row_t *a = first;
    const job_row_t *b = second;
    return a->start_time_ms != b->start_time_ms ? COMPARE(a->start_time_ms, b->start_time_ms)
                                                : COMPARE(a->job.id, b->job.id);
}

response_t *serve_plan(http_request_t *request) {
    page_t page;
    AUTO_SEARCH search = {0};
    if (!request_page(request, &page) || !request_search(request, &search)) {
        return NULL;
    }
    AUTO_TEXTS char **fields = job_line_needed_fields();
    job_query_t query = {.planned = true, .fields = fields};
    AUTO_RECORD(job_listing) plan = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!monitor_ask(request->monitor, &verb_job_list, &query, &plan, &problem)) {
        return respond_refusal(request, MHD_HTTP_SERVICE_UNAVAILABLE, "%s", problem_cause(&problem));
    }
    array_sort(plan.rows, compare_starts);
    AUTO_VIEW *view = monitor_look(request->monitor);
    AUTO_RECORD(job_page) jobs = {.seq = view->sequence};
    EACH(row, plan.rows) {
        const mirrored_job_t *job = mirror_find(&view->mirror, row->job.id);
        if (!job || job->state != JOB_PENDING || !search_matches(&search, job)) {
            continue;
        }
        if (jobs.total++ >= page.offset && arrlen(jobs.jobs) < page.limit) {
            add_line(&jobs, view, job);
            job_line_complete(&arrlast(jobs.jobs), row);
        }
    }
    return respond_jobs(&jobs, page);
}

// Its whole record, or NULL.
static json_t *find_job(http_request_t *request, job_page_t *jobs, char **name) {
    int64_t id = 0;
    AUTO_VIEW *view = monitor_look(request->monitor);
    const mirrored_job_t *job =
        text_to_integer(request->operand, 1, INT64_MAX, &id) ? mirror_find(&view->mirror, id) : NULL;
    if (!job) {
        return NULL;
    }
    add_line(jobs, view, job);
    *name = name_for_controller(&job->record);
    return record_to_json(job_type(), &job->record);
}

// The sentences of `jitney why`, for a job that waits or has ended badly. There are none while the cluster is lost.
static json_t *ask_why(const http_request_t *request, const job_line_t *line, const char *name) {
    question_t question = {.job = (char *)name, .utc_offset = (char *)request_text(request, "utc_offset")};
    AUTO_RECORD(explanation) explanation = {0};
    AUTO_RECORD(problem) problem = {0};
    if (line->state != JOB_RUNNING && line->state != JOB_COMPLETED) {
        monitor_ask(request->monitor, &verb_job_why, &question, &explanation, &problem);
    }
    json_t *sentences = memory_check(json_array());
    EACH(sentence, explanation.sentences) {
        json_array_append_new(sentences, text_to_json(*sentence));
    }
    return sentences;
}

response_t *serve_job(http_request_t *request) {
    AUTO_RECORD(job_page) jobs = {0};
    AUTO_FREE char *name = NULL;
    json_t *record = find_job(request, &jobs, &name);
    if (!record) {
        return respond_refusal(request, MHD_HTTP_NOT_FOUND, "no job with the id '%s' is known; sacct has older ones",
                               request->operand);
    }
    complete_waiting(request->monitor, &jobs);
    json_t *json = record_to_json(job_line_type(), jobs.jobs);
    json_object_set_new(json, "why", ask_why(request, jobs.jobs, name));
    json_object_set_new(json, "job", record);
    return respond_json(json);
}
