// job.list
#include <string.h>

#include "common/limits.h"
#include "controller/requests/job_row.h"

// Roughly what the parts of a row that can be large take, so that no page outgrows a frame.
static size_t bulk_of(const job_t *job) {
    const job_request_t *request = &job->request;
    size_t bytes = strlen(text_or(request->required_nodes, "")) + strlen(text_or(request->excluded_nodes, "")) +
                   strlen(text_or(request->dependency, "")) + strlen(text_or(job->array.tasks, "")) +
                   arrlenu(job->dependencies) * sizeof *job->dependencies;
    EACH(argument, request->arguments) {
        bytes += strlen(*argument) + sizeof *argument;
    }
    EACH(share, job->shares) {
        bytes += sizeof *share + arrlenu(share->cpus) * sizeof *share->cpus;
    }
    return bytes;
}

static void turn_page(call_t *call, job_listing_t *listing, const selection_t *selection) {
    arrput(call->pages, record_pack_selected(job_listing_type(), listing, selection));
    EACH(row, listing->rows) {
        job_row_release(row);
    }
    arrfree(listing->rows);
}

static bool wants(const job_query_t *request, const char *field) {
    EACH(path, request->fields) {
        if (text_starts_with(*path, field)) {
            return true;
        }
    }
    return !request->fields;
}

bool handle_job_list(call_t *call, const job_query_t *request, job_listing_t *reply) {
    AUTO_MATCHES found = {0};
    if (!matches_find(call, &request->filter, false, &found)) {
        return false;
    }
    if (request->must_exist && request->filter.ids && !found.some_job_is_known) {
        return refuse(call->problem, PROBLEM_INVALID_JOB);
    }
    AUTO(selection_destroy) selection_t *selection = selection_of_rows(job_listing_type(), request->fields);
    row_extras_t extras = {
        .paths = wants(request, "input_path") || wants(request, "output_path") || wants(request, "error_path"),
        .tres = wants(request, "tres"),
    };
    bool with_plan = request->planned || wants(request, "start_time_ms") || wants(request, "end_time_ms") ||
                     wants(request, "planned_nodes");
    size_t page_bytes = 0;
    EACH(match, found.matches) {
        arrput(reply->rows, job_row_of(call->scheduler, match, extras));
        if (with_plan) {
            job_row_add_plan(call->scheduler, match, &arrlast(reply->rows));
        }
        if (request->planned && (arrlast(reply->rows).state != JOB_PENDING || !arrlast(reply->rows).start_time_ms)) {
            job_row_t unwanted = arrpop(reply->rows);
            job_row_release(&unwanted);
            continue;
        }
        page_bytes += bulk_of(&match->job->record);
        if (arrlen(reply->rows) == ROWS_PER_PAGE || page_bytes > PAGE_BYTES) {
            turn_page(call, reply, selection);
            page_bytes = 0;
        }
    }
    if (reply->rows) {
        turn_page(call, reply, selection);
    }
    return true;
}
