// jitney wait: returns when the named jobs have ended, with their status.
#include "cli/commands.h"
#include "cli/follow/endings.h"
#include "common/bus/subscription.h"
#include "common/command/complain.h"
#include "common/command/options.h"

#define PROGRAM "jitney wait"

enum { EXIT_CANNOT_TELL = 127 }; // as the shell's `wait` does

static const command_line_t command_line = {
    .program = PROGRAM,
    .operands = "JOB...",
    .summary = "Wait until these jobs (7), arrays or tasks (7_3, 7_[1-4]) have ended, and exit with the highest of\n"
               "their exit statuses. One that did not complete counts as 1 at least. 127 means that a job is not\n"
               "known, or that the cluster has gone.",
};

// The history has every job, also one that has left the queue.
static bool add_records(client_t *client, const job_name_t *name, endings_t *endings, problem_t *problem) {
    AUTO_RECORD(history_query) query = {.fields = text_split("job.id job.array job.state job.exit_code", " ")};
    AUTO_RECORD(history_listing) listing = {0};
    arrput(query.filter.ids, job_name_format(name));
    if (!client_history_list(client, &query, &listing, problem)) {
        return false;
    }
    EACH(row, listing.rows) {
        endings_add(endings, &row->job);
    }
    return listing.rows || refuse_with_detail(problem, PROBLEM_INVALID_JOB, "there is no job %s", query.filter.ids[0]);
}

static bool wait_for(const job_name_t *names, endings_t *endings, problem_t *problem) {
    AUTO_CLIENT *client = client_new(NULL);
    AUTO_RECORD(replay_request) place = {0};
    if (!subscription_find_present(client, topic_name(TOPIC_JOB_ENDED), &place, problem)) {
        return false;
    }
    EACH(name, names) {
        if (!add_records(client, name, endings, problem)) {
            return false;
        }
    }
    return endings_await(endings, client, &place, problem);
}

int wait_main(int argc, char **argv) {
    AUTO(job_names_free) job_name_t *names = NULL;
    AUTO_FREE char *error = NULL;
    for (int operand = options_parse_or_exit(&command_line, argc, argv, NULL); operand < argc && !error; operand++) {
        job_names_parse(argv[operand], &names, &error);
    }
    if (error || !names) {
        complain(PROGRAM, "%s", text_or(error, "name a job, such as 7 or 7_3"));
        return EXIT_CANNOT_TELL;
    }
    AUTO(endings_clear) endings_t endings = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!wait_for(names, &endings, &problem)) {
        complain(PROGRAM, "%s", problem_cause(&problem));
        return EXIT_CANNOT_TELL;
    }
    return endings.status;
}
