// sbatch: reads the script and the three sources of options, and makes one submission of them.
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/job/context.h"
#include "cli/job/request.h"
#include "cli/job/voice.h"
#include "cli/sbatch/header.h"
#include "cli/sbatch/script.h"
#include "cli/sbatch/submit.h"

// The functions here return an exit status, having printed the cause if it is not EXIT_SUCCESS.

// Slurm's own messages stay alone unless a person is reading, since tools match on them.
static int header_failure(const sbatch_options_t *options, const script_t *script, int64_t line, const char *error) {
    int status = voice_option_failure("sbatch", &options->job, error);
    if (!text_starts_with(error, "Invalid ") || isatty(STDERR_FILENO)) {
        fprintf(stderr, "sbatch: in line %" PRId64 " of %s\n", line, text_or(script->path, "the script"));
    }
    return status;
}

static int read_environment(sbatch_options_t *options) {
    AUTO_FREE char *error = NULL;
    options->job.reading = SOURCE_ENVIRONMENT;
    bool good = options_read_environment(&sbatch_command_line, options, &error);
    return good ? EXIT_SUCCESS : voice_option_failure("sbatch", &options->job, error);
}

static int read_command_line(int argc, char **argv, sbatch_options_t *options, char ***operands) {
    AUTO_FREE char *error = NULL;
    options->job.reading = SOURCE_TYPED;
    int first_operand = options_parse(&sbatch_command_line, argc, argv, options, &error);
    if (first_operand < 0) {
        return voice_option_failure("sbatch", &options->job, error);
    }
    for (int index = first_operand; operands && index < argc; index++) {
        arrput(*operands, text_copy(argv[index]));
    }
    return EXIT_SUCCESS;
}

static int read_script(const sbatch_options_t *options, char *const *operands, script_t *script) {
    if (operands && text_equal(operands[0], ":")) {
        return voice_failure("sbatch", NO_HETEROGENEOUS_JOBS);
    }
    if (options->wrap && operands) {
        return voice_failure("sbatch", "Script arguments not permitted with --wrap option");
    }
    if (options->wrap) {
        script_wrap(options->wrap, script);
        return EXIT_SUCCESS;
    }
    AUTO_FREE char *error = NULL;
    bool good = script_read(operands ? operands[0] : NULL, options->job.request.work_dir, script, &error);
    return good ? EXIT_SUCCESS : voice_failure("sbatch", error);
}

// Each source overrides those before it.
static int read_options(int argc, char **argv, const script_t *script, sbatch_options_t *options) {
    AUTO_FREE char *error = NULL;
    int64_t line = 0;
    options->job.reading = SOURCE_TYPED;
    if (!header_apply(script->text.data, options, &line, &error)) {
        return header_failure(options, script, line, error);
    }
    int status = read_environment(options);
    return status ? status : read_command_line(argc, argv, options, NULL);
}

static int make_submission(sbatch_options_t *options, script_t *script, char **operands, submission_t *submission) {
    job_options_t *job = &options->job;
    AUTO_FREE char *error = NULL;
    if (!request_choose_memory(job, &error)) {
        fprintf(stderr, "sbatch: fatal: %s\n", error);
        return EXIT_FAILURE;
    }
    if (!request_complete(job, &error) || !context_gather(job, &submission->context, &error)) {
        return voice_failure("sbatch", error);
    }
    job_request_t *request = &submission->request;
    *request = job_request_copy(&job->request);
    text_set(&request->name, text_or(request->name, script->name));
    request->command = TAKE(script->path);
    for (int index = 1; index < arrlen(operands); index++) {
        arrput(request->arguments, TAKE(operands[index]));
    }
    submission->script = TAKE(script->text);
    submission->array = text_copy(options->array);
    submission->hold = job->hold;
    submission->test_only = job->test_only;
    return EXIT_SUCCESS;
}

static int submit_script(int argc, char **argv, bool ignore_pbs, script_t *script, char **operands) {
    AUTO_RECORD(sbatch_options) options = {.ignore_pbs = ignore_pbs};
    AUTO_RECORD(submission) submission = {0};
    int status = read_options(argc, argv, script, &options);
    status = status ? status : make_submission(&options, script, operands, &submission);
    if (status) {
        return status;
    }
    voice_review("sbatch", &options.job, &submission.request);
    return submit(&options, &submission, &status) ? status : voice_failure_status();
}

int sbatch_main(int argc, char **argv) {
    // A first reading finds the script, whose own options must be applied before these.
    AUTO_RECORD(sbatch_options) early = {0};
    AUTO_TEXTS char **operands = NULL;
    int status = read_command_line(argc, argv, &early, &operands);
    if (!status && early.job.help) {
        options_print_help(&sbatch_command_line, stdout);
        return EXIT_SUCCESS;
    }
    AUTO_RECORD(script) script = {0};
    status = status ? status : read_environment(&early);
    status = status ? status : read_script(&early, operands, &script);
    return status ? status : submit_script(argc, argv, early.ignore_pbs, &script, operands);
}
