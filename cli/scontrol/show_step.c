// scontrol show step
#include <ctype.h>
#include <inttypes.h>

#include "cli/job/step_names.h"
#include "cli/scontrol/sheet.h"
#include "cli/scontrol/show.h"
#include "cli/show/tres.h"

#define LOAD_ERROR "slurm_get_job_steps error: "

static char *format_tres(const step_t *step) {
    tres_t tres = {.cpus = step_cpu_count(step), .nodes = arrlen(step->parts)};
    EACH(part, step->parts) {
        tres.memory_mb += part->share.memory_mb;
    }
    return show_tres(tres);
}

static void print_step(const session_t *session, const step_t *step) {
    AUTO_SHEET sheet = {.one_line = session->one_line};
    AUTO_FREE char *distribution = text_copy(distribution_name(step->wishes.distribution));
    *distribution = (char)toupper(*distribution);
    sheet_line(&sheet, "StepId=%s UserId=%" PRId64 " StartTime=%s TimeLimit=%s",
               sheet_keep(&sheet, step_name_for_commands(step)), step->uid,
               sheet_time(&sheet, step->start_time_ms, "Unknown"),
               sheet_minutes(&sheet, step->request.time_limit_minutes, "UNLIMITED"));
    sheet_line(&sheet, "State=%s Partition=%s NodeList=%s",
               job_state_name(step->stopped_by ? JOB_COMPLETING : step->state), text_or(step->partition, ABSENT),
               sheet_keep(&sheet, step_node_list(step)));
    sheet_line(&sheet, "Nodes=%td CPUs=%" PRId64 " Tasks=%" PRId64 " Name=%s Network=" ABSENT, arrlen(step->parts),
               step_cpu_count(step), step_task_count(step), text_or(step->request.name, ABSENT));
    sheet_line(&sheet, "TRES=%s", sheet_keep(&sheet, format_tres(step)));
    sheet_line(&sheet, "ResvPorts=" ABSENT);
    sheet_line(&sheet, "CPUFreqReq=Default");
    if (step->number != STEP_BATCH) {
        sheet_add(&sheet, " Dist=%s", distribution);
    }
    sheet_line(&sheet, "SrunHost:Pid=%s:%" PRId64, text_or(step->request.submit_host, ABSENT), step->lease.pid);
}

bool show_steps(session_t *session, const char *name) {
    AUTO_RECORD(named_step) wanted = {.number = NO_STEP};
    AUTO_RECORD(step_query) query = {.filter.skip_hidden = !name && !session->all};
    AUTO_RECORD(step_listing) listing = {0};
    AUTO_RECORD(problem) problem = {0};
    if (name && !named_step_parse(name, &wanted)) {
        problem_set(&problem, PROBLEM_INVALID_JOB, NULL, NULL);
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    if (name) {
        arrput(query.filter.ids, text_copy(wanted.job));
    }
    if (!client_step_list(session->client, &query, &listing, &problem)) {
        return reject_problem(session, LOAD_ERROR, &problem);
    }
    bool is_found = false;
    EACH(step, listing.rows) {
        if (wanted.number == NO_STEP || wanted.number == step->number) {
            print_step(session, step);
            is_found = true;
        }
    }
    return is_found || (name ? report_missing(session, "Job step", name) : report_none(session, "job steps"));
}
