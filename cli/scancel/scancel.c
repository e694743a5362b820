// scancel: one request for all the jobs, and Slurm's account of those that it did not reach.
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "cli/clusters.h"
#include "cli/commands.h"
#include "cli/job/step_names.h"
#include "cli/scancel/options.h"
#include "cli/scancel/targets.h"
#include "cli/show/job.h"
#include "common/command/complain.h"

enum { EXIT_DENIED = 210 }; // what is left of Slurm's error number in an exit status

static bool has_filters(const scancel_options_t *options) {
    return options->filter.nodes || !record_equal(job_filter_type(), &options->filter, &(job_filter_t){0});
}

// An empty host list would be no filter at all to the controller.
static bool can_match(const scancel_options_t *options) {
    return !(options->filter.nodes && text_is_empty(options->filter.nodes));
}

static cancel_request_t make_request(const scancel_options_t *options, char *const *ids) {
    cancel_request_t request = {.filter = job_filter_copy(&options->filter)};
    request.filter.ids = texts_copy(ids);
    request.target = options->full ? SIGNAL_ALL : options->batch ? SIGNAL_BATCH : SIGNAL_STEPS;
    int64_t signal = options->signal ? options->signal : SIGKILL;
    request.signal = signal == SIGKILL && request.target != SIGNAL_BATCH ? 0 : signal;
    return request;
}

static int report_problem(const problem_t *problem) {
    complain_of_problem("scancel", "scancel: error: ", problem);
    return EXIT_FAILURE;
}

// The end of the input is a no.
static bool confirm(const cancel_request_t *request, const job_row_t *row) {
    AUTO_FREE char *id = show_job_id(row->job.id, &row->job.array);
    AUTO_FREE char *name = text_printable(row->job.request.name);
    AUTO_FREE char *answer = NULL;
    size_t size = 0;
    do {
        printf("%s job_id=%s name=%s partition=%s [y/n]? ", request->signal ? "Signal" : "Cancel", id, name,
               text_or(row->partition, ""));
        fflush(stdout);
        if (getline(&answer, &size, stdin) < 0) {
            return false;
        }
    } while (!*answer || !strchr("yYnN", *answer));
    return *answer == 'y' || *answer == 'Y';
}

// Unlike the id that is shown, this one is never cut short.
static char *exact_id(const job_t *job) {
    if (!job->array.job_id) {
        return text_format("%" PRId64, job->id);
    }
    return text_format(show_is_task_range(&job->array) ? "%" PRId64 "_[%s]" : "%" PRId64 "_%s", job->array.job_id,
                       job->array.tasks);
}

// Narrows the request to the ids of the jobs that match it now, and that the user confirms if asked to.
static bool choose_jobs(client_t *client, const scancel_options_t *options, cancel_request_t *request,
                        problem_t *problem) {
    AUTO_RECORD(job_query)
    query = {
        .filter = job_filter_copy(&request->filter),
        .fields = text_split("job.id job.array job.request.name partition", " "),
    };
    AUTO_RECORD(job_listing) listing = {0};
    if (!client_job_list(client, &query, &listing, problem)) {
        return false;
    }
    if (!listing.rows && !options->quiet) {
        complain("scancel", "No active jobs match ALL job filters");
    }
    texts_free(&request->filter.ids);
    EACH(row, listing.rows) {
        if (!options->interactive || confirm(request, row)) {
            arrput(request->filter.ids, exact_id(&row->job));
        }
    }
    return true;
}

static void announce(const cancel_request_t *request) {
    EACH(id, request->filter.ids) {
        if (request->signal) {
            fprintf(stderr, "scancel: Signal %" PRId64 " to %sjob %s\n", request->signal,
                    request->target == SIGNAL_BATCH ? "batch " : "", *id);
        } else {
            fprintf(stderr, "scancel: Terminating job %s\n", *id);
        }
    }
}

// Prints what Slurm would, and returns the exit status that the refusal calls for.
static int judge(const scancel_options_t *options, const cancel_request_t *request, const job_outcome_t *outcome,
                 const job_refusal_t *refusal) {
    problem_t problem = refusal->problem; // borrowed
    bool gone = problem.code == PROBLEM_INVALID_JOB || problem.code == PROBLEM_JOB_ENDED;
    if ((gone || (problem.code == PROBLEM_JOB_PENDING && outcome->done)) &&
        !texts_contain(request->filter.ids, refusal->job)) {
        return EXIT_SUCCESS; // one of many, such as a task of an array, for which there is nothing to do
    }
    // To cancel a job that is not there is no failure. To ask anything more of it is.
    bool failed = !gone || options->signal || options->batch || has_filters(options);
    if (!gone || (failed ? !options->quiet : options->verbose)) {
        AUTO_FREE char *lead = text_format("scancel: error: Kill job error on job id %s: ", refusal->job);
        problem.message = gone && failed ? "Invalid job id specified" : problem.message;
        complain_of_problem("scancel", lead, &problem);
    }
    return problem.code == PROBLEM_DENIED ? EXIT_DENIED : failed;
}

static int send_request(client_t *client, const scancel_options_t *options, const cancel_request_t *request) {
    AUTO_RECORD(job_outcome) outcome = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_job_cancel(client, request, &outcome, &problem)) {
        return report_problem(&problem);
    }
    int status = EXIT_SUCCESS;
    AUTO_RECORD(cancel_request) unstarted = {0}; // with no script to kill, they are cancelled
    EACH(refusal, outcome.refusals) {
        if (refusal->problem.code == PROBLEM_JOB_PENDING && request->signal == SIGKILL) {
            arrput(unstarted.filter.ids, text_copy(refusal->job));
        } else {
            int judged = judge(options, request, &outcome, refusal);
            status = MAX(status, judged);
        }
    }
    int later_status = unstarted.filter.ids ? send_request(client, options, &unstarted) : EXIT_SUCCESS;
    return MAX(status, later_status);
}

static int cancel_jobs(const scancel_options_t *options, char *const *ids) {
    AUTO_CLIENT *client = client_new(NULL);
    if (!text_is_empty(options->clusters)) {
        AUTO_FREE char *cluster = clusters_resolve(client, "scancel", options->clusters);
        if (!cluster) {
            return EXIT_FAILURE;
        }
    }
    if (!can_match(options)) {
        return EXIT_SUCCESS;
    }
    AUTO_RECORD(cancel_request) request = make_request(options, ids);
    if (options->interactive || (options->verbose && has_filters(options))) {
        AUTO_RECORD(problem) problem = {0};
        if (!choose_jobs(client, options, &request, &problem)) {
            return report_problem(&problem);
        }
        if (!request.filter.ids) {
            return EXIT_SUCCESS;
        }
    }
    if (options->verbose) {
        announce(&request);
    }
    return send_request(client, options, &request);
}

static int cancel_step(const scancel_options_t *options, const char *text) {
    if (options->interactive || has_filters(options)) {
        complain("scancel", "step %s cannot go with --interactive or a filter, which are about whole jobs", text);
        return EXIT_FAILURE;
    }
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(named_step) name = {0};
    AUTO_RECORD(problem) problem = {0};
    named_step_parse(text, &name);
    if (options->verbose) {
        fprintf(stderr, "scancel: %s step %s\n", options->signal ? "Signalling" : "Terminating", text);
    }
    if (client_step_cancel(client, &(step_cancel_t){name.job, name.number, options->signal}, NULL, &problem)) {
        return EXIT_SUCCESS;
    }
    if (!options->quiet || problem.code != PROBLEM_INVALID_JOB) {
        AUTO_FREE char *lead = text_format("scancel: error: Kill job error on job step id %s: ", text);
        complain_of_problem("scancel", lead, &problem);
    }
    return problem.code == PROBLEM_DENIED ? EXIT_DENIED : EXIT_FAILURE;
}

static bool read_arguments(int argc, char **argv, scancel_options_t *options, targets_t *targets, char **error) {
    if (!options_read_environment(&scancel_command_line, options, error)) {
        return false;
    }
    int first_operand = options_parse(&scancel_command_line, argc, argv, options, error);
    if (first_operand < 0) {
        return false;
    }
    for (int index = first_operand; index < argc; index++) {
        if (!targets_add(argv[index], targets, error)) {
            return false;
        }
    }
    return first_operand < argc || has_filters(options) || fail(error, "No job identification provided");
}

int scancel_main(int argc, char **argv) {
    AUTO_RECORD(scancel_options) options = {0};
    AUTO_RECORD(targets) targets = {0};
    AUTO_FREE char *error = NULL;
    if (!read_arguments(argc, argv, &options, &targets, &error)) {
        if (error) {
            fprintf(stderr, "%s%s\n", options.bare_error ? "" : "scancel: error: ", error);
        }
        return EXIT_FAILURE;
    }
    int status = targets.steps && !targets.jobs ? EXIT_SUCCESS : cancel_jobs(&options, targets.jobs);
    EACH(step, targets.steps) {
        int step_status = cancel_step(&options, *step);
        status = MAX(status, step_status);
    }
    return status;
}
