// jitney logs: a job's output, fetched from its node, so that this host need not share the file.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "common/bus/subscription.h"
#include "common/command/complain.h"
#include "common/command/options.h"
#include "common/host/file.h"

#define PROGRAM "jitney logs"

#define FLAG(member) option_set_flag, .offset = offsetof(output_query_t, member)

static const option_t option_rows[] = {
    {'f', "follow", NULL, "wait for the job to start, and print what it writes until it has finished", FLAG(wait)},
    {'e', "error", NULL, "the file of --error, and not of --output", FLAG(errors)},
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "JOB",
    .summary = "Print the output file of one of your batch jobs (7) or tasks (7_3), from any host.",
    .options = option_rows,
    .option_count = COUNT_OF(option_rows),
};

// A follower outlasts the restart of any daemon.
static bool will_pass(const problem_t *problem) {
    return problem->code == PROBLEM_NODES_UNAVAILABLE || problem->code == PROBLEM_UNREACHABLE ||
           problem->code == PROBLEM_TIMED_OUT;
}

// Returns at the job's next event, or at once if the subscription is new, since that event may have gone by.
static bool await_change(client_t *client, subscription_t **subscription, const char *name, problem_t *problem) {
    if (!*subscription) {
        AUTO_RECORD(replay_request) place = {0};
        if (!subscription_find_present(client, "job.", &place, problem)) {
            return false;
        }
        *subscription = subscription_resume(client, &place);
        return true;
    }
    int64_t id = strtoll(name, NULL, 10);
    AUTO_RECORD(event) event = {0};
    while (subscription_next(*subscription, &event, problem)) {
        AUTO_RECORD(job) job = {0};
        AUTO_FREE char *error = NULL;
        if (record_unpack(job_type(), event.body, &job, &error) && (job.id == id || job.array.job_id == id) &&
            job.state != JOB_PENDING) {
            return true;
        }
    }
    return false;
}

static bool print_output(client_t *client, output_query_t *query, problem_t *problem) {
    AUTO_SUBSCRIPTION *subscription = NULL;
    for (bool has_run = false;;) {
        AUTO_RECORD(output_piece) piece = {0};
        problem_clear(problem);
        if (client_job_output(client, query, &piece, problem)) {
            subscription_destroy(&subscription);
            has_run = true;
            query->place = piece.next;
            if (!file_write_descriptor(STDOUT_FILENO, piece.data.data, piece.data.size)) {
                return refuse_with_detail(problem, PROBLEM_OTHER, "cannot write the output: %s", strerror(errno));
            }
            if (piece.at_end && (piece.finished || !query->wait)) {
                return true;
            }
        } else if (query->wait && problem->code == PROBLEM_JOB_PENDING) {
            problem_clear(problem);
            if (!await_change(client, &subscription, query->job, problem)) {
                return false;
            }
        } else if (has_run && query->wait && will_pass(problem)) {
            sleep(1);
        } else {
            return false;
        }
    }
}

int logs_main(int argc, char **argv) {
    AUTO_RECORD(output_query) query = {0};
    int first_operand = options_parse_or_exit(&command_line, argc, argv, &query);
    if (first_operand != argc - 1) {
        complain(PROGRAM, "name one job, such as 7 or 7_3");
        return EXIT_FAILURE;
    }
    query.job = text_copy(argv[first_operand]);
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(problem) problem = {0};
    if (!print_output(client, &query, &problem)) {
        AUTO_FREE char *cause = text_printable(problem_cause(&problem));
        complain(PROGRAM, "%s", cause);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
