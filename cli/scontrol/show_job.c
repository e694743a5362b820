// scontrol show job, and scontrol completing.
#include <inttypes.h>
#include <stdio.h>

#include "cli/scontrol/job_list.h"
#include "cli/scontrol/job_sheet.h"
#include "cli/scontrol/show.h"
#include "cli/show/time.h"
#include "common/host/clock.h"

#define LOAD_ERROR "slurm_load_jobs error: "

bool show_jobs(session_t *session, const char *name) {
    bool named = !text_is_empty(name);
    AUTO_RECORD(job_query)
    query = {.filter = {.any_state = true, .skip_hidden = !named && !session->all}, .must_exist = named};
    AUTO_RECORD(problem) problem = {0};
    if (named && (!job_list_parse(name, &query.filter.ids) || arrlen(query.filter.ids) != 1)) {
        problem_set(&problem, PROBLEM_INVALID_JOB, NULL, NULL);
        return reject_problem(session, "scontrol_print_job error: ", &problem);
    }
    AUTO_RECORD(job_listing) listing = {0};
    if (!client_job_list(session->client, &query, &listing, &problem)) {
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    EACH(row, listing.rows) {
        job_sheet_print(session, row);
    }
    return arrlen(listing.rows) || (named ? report_missing(session, "Job", name) : report_none(session, "jobs"));
}

bool scontrol_completing(session_t *session, char **words) {
    AUTO_RECORD(job_query) query = {.filter.skip_hidden = !session->all};
    arrput(query.filter.states, text_copy(job_state_name(JOB_COMPLETING)));
    AUTO_RECORD(job_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_job_list(session->client, &query, &listing, &problem)) {
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    EACH(row, listing.rows) {
        AUTO_FREE char *ended = show_time(row->end_time_ms, "Unknown");
        AUTO_FREE char *waited = duration_format_full(MAX(0, clock_wall_ms() - row->end_time_ms) / 1000);
        printf("JobId=%" PRId64 " EndTime=%s CompletingTime=%s Nodes(COMPLETING)=%s \n", row->job.id, ended, waited,
               text_or(row->node_list, ""));
    }
    return true;
}
