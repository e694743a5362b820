#include "cli/sbatch/options.h"

#include <string.h>

#include "cli/job/values.h"

static bool allow_requeue(void *target, const option_t *option, const char *value, char **error) {
    ((sbatch_options_t *)target)->job.request.requeue = PREFER_YES;
    return true;
}

static bool forbid_requeue(void *target, const option_t *option, const char *value, char **error) {
    ((sbatch_options_t *)target)->job.request.requeue = PREFER_NO;
    return true;
}

// [SECONDS][L|S] tell Slurm how to run `su`. The node agent has one way of its own.
static bool set_login_environment(void *target, const option_t *option, const char *value, char **error) {
    job_options_t *options = target;
    value = text_or(value, "");
    const char *mode = value + strspn(value, "0123456789");
    options->login_environment = true;
    return (strlen(mode) <= 1 && strchr("LlSs", *mode)) || reject_value(options, option, error);
}

#define AT(member) .offset = offsetof(sbatch_options_t, member)

// clang-format off
static const option_t options[] = {
    {0, "wrap", "COMMAND", "run this shell command in place of a script", option_set_text, AT(wrap)},
    {'a', "array", "INDICES", "run once for each index: 1-100, 0-99:3, 1,5,7; with %N, N at a time", option_set_text,
     AT(array), "_ARRAY_INX"},
    {'W', "wait", NULL, "return when the job has ended, with its exit status", option_set_flag, AT(wait), "_WAIT"},
    {0, "parsable", NULL, "print only the job's id", option_set_flag, AT(parsable)},
    {0, "requeue", NULL, "let the job be run again from its start", allow_requeue, .variable = "_REQUEUE"},
    {0, "no-requeue", NULL, "never run it again", forbid_requeue, .variable = "_NO_REQUEUE"},
    {0, "export-file", "FILE|FD", "take the environment from NAME=VALUE entries that end in zero bytes",
     option_set_text, AT(job.export_file)},
    {0, "get-user-env", "[MODE]", "start from the login environment on the node", set_login_environment,
     .variable = "_GET_USER_ENV"},
    {0, "ignore-pbs", NULL, "do not read #PBS and #BSUB lines", option_set_flag, AT(ignore_pbs), "_IGNORE_PBS"},
    {0, "batch", "FEATURES", "the script runs on the job's first node", accept_empty, .variable = "_BATCH",
     .status = OPTION_REFUSED},
};
// clang-format on

const command_line_t sbatch_command_line = {
    .program = "sbatch",
    .operands = "[SCRIPT [ARGUMENT...]]",
    .summary = "Queues a script, or standard input if none is named. Options also come from SBATCH_* variables and\n"
               "from #SBATCH lines at the top of the script; the command line beats the variables, and they the lines.",
    .options = options,
    .option_count = COUNT_OF(options),
    .stops_at_operand = true,
    .shared = &job_command_line,
    .variable_prefix = "SBATCH",
};
