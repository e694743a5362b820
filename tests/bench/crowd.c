// Submits many jobs of mixed shapes, one request each, as the users of one login host would.
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#include "common/bus/message.h"
#include "common/command/options.h"
#include "common/host/log.h"
#include "common/host/random.h"
#include "common/protocol/verbs.h"
#include "tests/bench/host_keys.h"
#include "tests/unit/controller/dice.h"

enum { FIRST_UID = 50000, USERS = 200, UNANSWERED = 256, PATIENCE_MS = 120000 };

typedef struct {
    char *dir;
    int64_t jobs;
} arguments_t;

static const option_t options[] = {
    {0, "dir", "DIR", "the head's folder", option_set_text, .offset = offsetof(arguments_t, dir)},
    {0, "jobs", "COUNT", "submit this many", option_set_count, .offset = offsetof(arguments_t, jobs)},
};

static const command_line_t command_line = {
    .program = "crowd",
    .summary = "Submits jobs of mixed shapes, users and time limits.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// For nodes of 4 CPUs and 16 GB. A shape is listed as often as it is to come.
static const job_request_t shapes[] = {
    {.tasks = 1},         {.tasks = 1},
    {.tasks = 1},         {.memory_mb = 2000},
    {.memory_mb = 2000},  {.memory_mb = 8000},
    {.cpus_per_task = 2}, {.cpus_per_task = 2, .memory_per_cpu_mb = 3000},
    {.cpus_per_task = 4}, {.exclusive = true},
    {.tasks = 6},         {.min_nodes = 4, .max_nodes = 4, .tasks_per_node = 4},
};
static const int64_t time_limits[] = {30, 60, 120, 240, 720, 1440};

// A cluster that root did not start runs only its owner's jobs.
static void submit(void *socket, dice_t *dice, char **environment) {
    static const char script[] = "#!/bin/sh\n./simulate\n";
    int64_t uid = geteuid() ? geteuid() : FIRST_UID + roll(dice, 0, USERS - 1);
    submission_t submission = {
        .request = shapes[roll(dice, 0, COUNT_OF(shapes) - 1)],
        .script = {(char *)script, strlen(script)},
        .context.environment = environment,
    };
    AUTO_FREE char *name = submission.request.name = text_format("run-%" PRId64, roll(dice, 1, 999999));
    AUTO_FREE char *work_dir = submission.request.work_dir = text_format("/home/u%" PRId64 "/project", uid);
    submission.request.command = "/opt/project/job.sh";
    submission.request.submit_host = "login";
    submission.request.time_limit_minutes = time_limits[roll(dice, 0, COUNT_OF(time_limits) - 1)];
    AUTO_FREE char *key = random_name();
    envelope_t envelope = {
        .kind = MESSAGE_REQUEST,
        .verb = (char *)verb_job_submit.name,
        .key = key,
        .time_left_ms = PATIENCE_MS,
        .sender = {.role = ROLE_USER, .uid = uid, .gid = geteuid() ? getegid() : uid},
    };
    AUTO(bytes_free) bytes_t body = record_pack(submission_type(), &submission);
    message_send(socket, &envelope, body);
}

// The head sends a member events too.
static bool await_reply(void *socket, char **error) {
    for (;;) {
        AUTO(message_clear) message_t message = {0};
        if (!message_receive(socket, &message)) {
            if (zmq_poll(&(zmq_pollitem_t){.socket = socket, .events = ZMQ_POLLIN}, 1, PATIENCE_MS) <= 0) {
                return fail(error, "the controller does not answer");
            }
        } else if (message.envelope.kind == MESSAGE_REPLY) {
            const problem_t *problem = &message.envelope.problem;
            return !problem_is_set(problem) || fail(error, "%s", text_or(problem->detail, problem->message));
        }
    }
}

static bool submit_all(const arguments_t *arguments, char **error) {
    AUTO_TEXTS char **names = text_split("login", ",");
    AUTO_TEXTS char **environment = text_split("PATH=/usr/bin:/bin LANG=C.UTF-8", " ");
    AUTO(host_keys_clear) host_keys_t keys = {0};
    if (!host_keys_enrol(arguments->dir, names, &keys, error)) {
        return false;
    }
    void *zmq = memory_check(zmq_ctx_new());
    void *socket = host_keys_dial(&keys, 0, zmq);
    dice_t dice = dice_new((int)arguments->jobs);
    bool good = true;
    for (int64_t sent = 0, answered = 0; good && answered < arguments->jobs; answered++) {
        for (; sent < MIN(arguments->jobs, answered + UNANSWERED); sent++) {
            submit(socket, &dice, environment);
        }
        good = await_reply(socket, error);
    }
    zmq_close(socket);
    zmq_ctx_term(zmq);
    return good;
}

int main(int argc, char **argv) {
    arguments_t arguments = {0};
    options_parse_or_exit(&command_line, argc, argv, &arguments);
    AUTO_FREE char *dir = arguments.dir;
    AUTO_FREE char *error = NULL;
    if (!dir || !submit_all(&arguments, &error)) {
        log_error("%s", text_or(error, "--dir is required"));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
