// salloc: gets a job, runs a command on this host, and gives the job back.
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/job/environment.h"
#include "cli/job/interrupts.h"
#include "cli/job/request.h"
#include "cli/job/tenancy.h"
#include "cli/job/voice.h"
#include "cli/salloc/options.h"
#include "common/command/complain.h"
#include "common/host/program.h"

#define FALLBACK_SHELL "/bin/sh"

typedef struct {
    tenancy_t *tenancy;
    pid_t id; // 0 once it has ended
    int status;
} command_t;

static const char *shell(void) {
    return text_or(getenv("SHELL"), FALLBACK_SHELL);
}

// The site's lines are for a shell to read, as they hold $SHELL.
static char **default_command(const launch_settings_t *settings) {
    AUTO_FREE char *program = program_sibling("jitney");
    char **words = text_split(settings->interactive_step || settings->salloc_command ? FALLBACK_SHELL " -c" : "", " ");
    setenv("SHELL", shell(), true);
    if (settings->interactive_step) {
        arrput(words, text_format("exec \"$0\" srun %s", text_or(settings->interactive_options, "")));
        arrput(words, TAKE(program));
    } else {
        arrput(words, text_copy(text_or(settings->salloc_command, shell())));
    }
    return words;
}

// A bare name is one to remove.
static bool enter_job(const salloc_options_t *options, const job_news_t *news, job_context_t *context, char **error) {
    if (!environment_gather(&options->job, context, error)) {
        return false;
    }
    clearenv();
    char *const *lists[] = {context->environment, news->variables};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        EACH(variable, lists[list]) {
            AUTO_FREE char *name = text_copy_part(*variable, strcspn(*variable, "="));
            const char *sign = strchr(*variable, '=');
            (void)(sign ? setenv(name, sign + 1, true) : unsetenv(name));
        }
    }
    const char *folder = options->job.request.work_dir;
    return chdir(folder) == 0 || fail(error, "cannot enter %s: %s", folder, strerror(errno));
}

// The terminal sends SIGINT and SIGQUIT to the command too. Returns whether that still runs.
static bool heed_signals(command_t *command) {
    for (int signal; command->id && (signal = interrupts_take(command->tenancy->interrupts));) {
        if (signal == SIGTERM || signal == SIGHUP || signal == SIGUSR1 || signal == SIGUSR2) {
            kill(command->id, signal);
        }
        if (waitpid(command->id, &command->status, WNOHANG) > 0) {
            command->id = 0;
        }
    }
    return command->id;
}

static bool wait_beside_command(void *context, const zmq_pollitem_t sockets[2], int64_t timeout_ms) {
    command_t *command = context;
    zmq_pollitem_t items[] = {sockets[0], sockets[1], {.fd = command->tenancy->interrupts, .events = ZMQ_POLLIN}};
    zmq_poll(items, COUNT_OF(items), timeout_ms);
    return heed_signals(command);
}

// Returns when the command has ended, with whether the job has not.
static bool follow(command_t *command, const salloc_options_t *options) {
    tenancy_t *tenancy = command->tenancy;
    AUTO_RECORD(problem) problem = {0};
    client_set_sideline(tenancy->client, (client_sideline_t){.wait = wait_beside_command, .context = command});
    for (bool is_answered = true; is_answered && tenancy->news.stage != STAGE_OVER;) {
        AUTO_RECORD(job_news) news = {0};
        is_answered = client_await(tenancy->client, &verb_job_await, &(job_wait_t){tenancy->job_id, STAGE_READY}, &news,
                                   &problem);
        tenancy->news.stage = is_answered ? news.stage : tenancy->news.stage;
        tenancy->news.state = news.state;
    }
    client_set_sideline(tenancy->client, (client_sideline_t){0});
    if (!command->id) {
        return true;
    }
    tenancy_inform(tenancy,
                   tenancy->news.state == JOB_TIMEOUT
                       ? "Job %" PRId64 " has exceeded its time limit and its allocation has been revoked."
                       : "Job allocation %" PRId64 " has been revoked.",
                   tenancy->job_id);
    if (options->kill_signal) {
        kill(command->id, (int)options->kill_signal);
    }
    while (heed_signals(command)) {
        poll(&(struct pollfd){tenancy->interrupts, POLLIN, 0}, 1, -1);
    }
    return false;
}

static void relinquish(tenancy_t *tenancy, const job_finish_t *finish) {
    AUTO_RECORD(problem) problem = {0};
    tenancy_inform(tenancy, "Relinquishing job allocation %" PRId64, tenancy->job_id);
    if (!client_job_finish(tenancy->client, finish, NULL, &problem) && problem.code != PROBLEM_JOB_ENDED) {
        complain_of_problem("salloc", "salloc: error: Unable to clean up job allocation: ", &problem);
    }
}

static int run_command(tenancy_t *tenancy, const salloc_options_t *options, char *const *typed) {
    AUTO_RECORD(job_context) context = {0};
    AUTO_TEXTS char **words = typed ? texts_copy(typed) : default_command(&tenancy->news.settings);
    AUTO_FREE char *error = NULL;
    command_t command = {.tenancy = tenancy};
    bool is_held = true;
    if (enter_job(options, &tenancy->news, &context, &error) && interrupts_spawn(words, &command.id, &error)) {
        signal(SIGTTOU, SIG_IGN); // a shell takes the terminal, on which salloc may have something to say
        is_held = follow(&command, options);
    } else {
        command.status = W_EXITCODE(voice_failure("salloc", error), 0);
    }
    job_finish_t finish = {
        .job_id = tenancy->job_id,
        .exit_code = WIFEXITED(command.status) ? WEXITSTATUS(command.status) : 0,
        .exit_signal = WIFSIGNALED(command.status) ? WTERMSIG(command.status) : 0,
    };
    if (is_held) {
        relinquish(tenancy, &finish);
    }
    return (int)exit_status_of(finish.exit_code, finish.exit_signal);
}

static bool read_options(int argc, char **argv, salloc_options_t *options, char ***command, char **error) {
    options->job.reading = SOURCE_ENVIRONMENT;
    if (!options_read_environment(&salloc_command_line, options, error)) {
        return false;
    }
    options->job.reading = SOURCE_TYPED;
    int first_operand = options_parse(&salloc_command_line, argc, argv, options, error);
    for (int index = first_operand; index >= 0 && index < argc; index++) {
        arrput(*command, text_copy(argv[index]));
    }
    if (*command && (options->no_shell || text_equal(**command, ":"))) {
        return fail(error, "%s", options->no_shell ? "--no-shell runs no command" : NO_HETEROGENEOUS_JOBS);
    }
    return first_operand >= 0 && request_choose_memory(&options->job, error) && request_complete(&options->job, error);
}

int salloc_main(int argc, char **argv) {
    AUTO_RECORD(salloc_options) options = {0};
    AUTO_TEXTS char **command = NULL;
    AUTO_FREE char *error = NULL;
    if (!read_options(argc, argv, &options, &command, &error)) {
        return voice_option_failure("salloc", &options.job, error);
    }
    if (options.job.help) {
        options_print_help(&salloc_command_line, stdout);
        return EXIT_SUCCESS;
    }
    job_request_t *request = &options.job.request;
    text_set(&request->name, text_or(request->name, options.no_shell ? "no-shell" : "interactive"));
    voice_review("salloc", &options.job, request);
    AUTO(tenancy_clear) tenancy_t tenancy = {0};
    int status = voice_failure_status();
    if (!tenancy_open(&tenancy, "salloc", &options.job, options.immediate_s) ||
        !tenancy_acquire(&tenancy, request, NULL, !options.no_shell, &status)) {
        return status;
    }
    if (options.bell) {
        fputc('\a', stderr);
    }
    return options.no_shell ? EXIT_SUCCESS : run_command(&tenancy, &options, command);
}
