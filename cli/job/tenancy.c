#include "cli/job/tenancy.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "cli/clusters.h"
#include "cli/job/context.h"
#include "cli/job/identity.h"
#include "cli/job/interrupts.h"
#include "cli/job/voice.h"
#include "common/command/complain.h"
#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/process_stat.h"
#include "common/protocol/job_facts.h"

bool set_immediate(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(text_or(value, "1"), 0, INT32_MAX, OPTION_MEMBER(int64_t, target, option)) ||
           fail(error, "Invalid numeric value \"%s\" for --immediate.", value);
}

bool tenancy_open(tenancy_t *tenancy, const char *program, const job_options_t *options, int64_t immediate_s) {
    AUTO_FREE char *dir = cluster_dir_find(); // the caller's, whoever it then becomes
    *tenancy = (tenancy_t){
        .program = program,
        .options = options,
        .client = client_new(dir),
        .interrupts = interrupts_divert(),
        .give_up_ms = immediate_s ? clock_steady_ms() + immediate_s * MS_PER_S : 0,
    };
    AUTO_FREE char *error = NULL;
    if (!identity_assume(options, &error)) {
        complain(program, "%s", error);
        return false;
    }
    if (text_is_empty(options->clusters)) {
        return true;
    }
    AUTO_FREE char *cluster = clusters_resolve(tenancy->client, program, options->clusters);
    return cluster;
}

void tenancy_clear(tenancy_t *tenancy) {
    client_destroy(&tenancy->client);
    job_news_clear(&tenancy->news);
    step_grant_clear(&tenancy->grant);
}

void tenancy_inform(const tenancy_t *tenancy, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    if (!tenancy->options->quiet) {
        fprintf(stderr, "%s: %s\n", tenancy->program, text);
    }
}

static bool is_interrupted(tenancy_t *tenancy) {
    for (int signal; !tenancy->signal && (signal = interrupts_take(tenancy->interrupts));) {
        tenancy->signal = interrupt_means_end(signal) ? signal : 0;
    }
    return tenancy->signal;
}

static bool wait_unless_interrupted(void *context, const zmq_pollitem_t sockets[2], int64_t timeout_ms) {
    tenancy_t *tenancy = context;
    zmq_pollitem_t items[] = {sockets[0], sockets[1], {.fd = tenancy->interrupts, .events = ZMQ_POLLIN}};
    zmq_poll(items, COUNT_OF(items), timeout_ms);
    return !is_interrupted(tenancy);
}

static bool wait_within_time(void *context, const zmq_pollitem_t sockets[2], int64_t timeout_ms) {
    tenancy_t *tenancy = context;
    int64_t left_ms = tenancy->give_up_ms ? tenancy->give_up_ms - clock_steady_ms() : timeout_ms;
    return left_ms >= 0 && wait_unless_interrupted(tenancy, sockets, MIN(timeout_ms, left_ms + 1));
}

bool tenancy_call(tenancy_t *tenancy, const verb_t *verb, const void *request, void *reply, problem_t *problem) {
    client_set_sideline(
        tenancy->client,
        (client_sideline_t){.wait = wait_within_time, .context = tenancy, .give_up_ms = tenancy->give_up_ms});
    bool is_answered = client_await(tenancy->client, verb, request, reply, problem);
    client_set_sideline(tenancy->client, (client_sideline_t){.wait = wait_unless_interrupted, .context = tenancy});
    return is_answered;
}

int tenancy_status_of_giving_up(const tenancy_t *tenancy) {
    int64_t status = voice_failure_status();
    text_to_integer(getenv("SLURM_EXIT_IMMEDIATE"), 1, UINT8_MAX, &status);
    return (int)(tenancy->signal ? exit_status_of(0, tenancy->signal) : status);
}

// If it fails, or a further signal cuts it short, the lease runs out.
void tenancy_cancel(tenancy_t *tenancy) {
    AUTO_RECORD(cancel_request) request = {0};
    AUTO_RECORD(problem) problem = {0};
    arrput(request.filter.ids, text_format("%" PRId64, tenancy->job_id));
    int signal = TAKE(tenancy->signal);
    client_set_sideline(tenancy->client, (client_sideline_t){.wait = wait_unless_interrupted, .context = tenancy});
    client_job_cancel(tenancy->client, &request, NULL, &problem);
    tenancy->signal = signal;
}

static bool is_salloc(const tenancy_t *tenancy) {
    return text_equal(tenancy->program, "salloc");
}

static bool report_refusal(const tenancy_t *tenancy, const problem_t *problem) {
    bool is_submission = is_salloc(tenancy) && problem->code != PROBLEM_NODES_BUSY;
    AUTO_FREE char *lead = text_format("%s: error: %s: ", tenancy->program,
                                       is_submission ? "Job submit/allocate failed" : "Unable to allocate resources");
    if (problem_is_set(problem)) {
        complain_of_problem(tenancy->program, tenancy->options->test_only ? "allocation failure: " : lead, problem);
    }
    return false;
}

static bool submit(tenancy_t *tenancy, const job_request_t *request, const step_request_t *step, bool leased,
                   run_reply_t *reply) {
    AUTO_RECORD(submission)
    submission = {
        .request = job_request_copy(request),
        .hold = tenancy->options->hold,
        .test_only = tenancy->options->test_only,
        .interactive = true,
        .lease = {.held = leased, .start_ticks = process_read(getpid()).start_ticks},
    };
    AUTO_RECORD(problem) problem = {0};
    AUTO_FREE char *error = NULL;
    if (!context_gather(tenancy->options, &submission.context, &error)) {
        voice_failure(tenancy->program, error);
        return false;
    }
    texts_free(&submission.context.environment); // the nodes get it from srun
    client_set_sideline(tenancy->client,
                        (client_sideline_t){.wait = leased ? wait_unless_interrupted : NULL, .context = tenancy});
    bool is_accepted = step ? client_job_run(tenancy->client, &(run_request_t){submission, *step}, reply, &problem)
                            : client_job_submit(tenancy->client, &submission, &reply->submitted, &problem);
    return is_accepted || report_refusal(tenancy, &problem);
}

// In Slurm's words, on which tools match.
static void tell_of_progress(const tenancy_t *tenancy, job_stage_t before) {
    job_stage_t stage = tenancy->news.stage;
    if (stage == STAGE_QUEUED && is_salloc(tenancy)) {
        tenancy_inform(tenancy, "Pending job allocation %" PRId64, tenancy->job_id);
    }
    if (stage == STAGE_QUEUED) {
        tenancy_inform(tenancy, "job %" PRId64 " queued and waiting for resources", tenancy->job_id);
    } else if (stage != STAGE_OVER && before == STAGE_QUEUED) {
        tenancy_inform(tenancy, "job %" PRId64 " has been allocated resources", tenancy->job_id);
    }
    if (!is_salloc(tenancy) || stage == STAGE_QUEUED || stage == STAGE_OVER) {
        return;
    }
    if (before != STAGE_PREPARING) {
        tenancy_inform(tenancy, "Granted job allocation %" PRId64, tenancy->job_id);
    }
    if (stage == STAGE_PREPARING) {
        tenancy_inform(tenancy, "Waiting for resource configuration");
    } else if (before == STAGE_PREPARING) {
        tenancy_inform(tenancy, "Nodes %s are ready for job", tenancy->news.node_list);
    }
}

// False with no problem set if it has given up. --immediate without seconds does not wait at all.
static bool await_start(tenancy_t *tenancy, problem_t *problem) {
    int64_t give_up_ms = TAKE(tenancy->give_up_ms);
    bool is_impatient = give_up_ms && give_up_ms - clock_steady_ms() <= MS_PER_S;
    while (tenancy->news.stage < STAGE_READY) {
        job_wait_t wait = {tenancy->job_id, tenancy->news.stage};
        tenancy->give_up_ms = wait.known == STAGE_QUEUED ? give_up_ms : 0;
        job_news_clear(&tenancy->news);
        if (!tenancy_call(tenancy, &verb_job_await, &wait, &tenancy->news, problem) ||
            (is_impatient && tenancy->news.stage == STAGE_QUEUED)) {
            return false;
        }
        if (tenancy->news.stage != wait.known) {
            tell_of_progress(tenancy, wait.known);
        }
    }
    tenancy->give_up_ms = 0;
    if (tenancy->news.stage == STAGE_READY) {
        return true;
    }
    if (is_salloc(tenancy)) {
        tenancy_inform(tenancy, "Job allocation %" PRId64 " has been revoked.", tenancy->job_id);
    }
    tenancy_inform(tenancy, "Job has been cancelled");
    return refuse_with_hint(problem, PROBLEM_JOB_ENDED, "the job is %s, for the reason %s",
                            job_state_name(tenancy->news.state), text_or(tenancy->news.reason, "None"));
}

bool tenancy_acquire(tenancy_t *tenancy, const job_request_t *request, const step_request_t *step, bool leased,
                     int *status) {
    AUTO_RECORD(run_reply) reply = {0};
    AUTO_RECORD(problem) problem = {0};
    *status = voice_failure_status();
    if (!submit(tenancy, request, step, leased, &reply)) {
        return false;
    }
    if (tenancy->options->test_only) {
        voice_forecast(tenancy->program, &reply.submitted);
        *status = EXIT_SUCCESS;
        return false;
    }
    tenancy->job_id = reply.submitted.job_id;
    tenancy->grant = TAKE(reply.grant);
    if (tenancy->grant.step.parts || await_start(tenancy, &problem)) {
        return true;
    }
    if (problem_is_set(&problem)) {
        return report_refusal(tenancy, &problem);
    }
    tenancy_cancel(tenancy);
    *status = tenancy_status_of_giving_up(tenancy);
    if (tenancy->signal) {
        tenancy_inform(tenancy, "Job allocation %" PRId64 " has been revoked.", tenancy->job_id);
        return false;
    }
    problem_set(&problem, PROBLEM_NODES_BUSY, NULL, NULL);
    return report_refusal(tenancy, &problem);
}
