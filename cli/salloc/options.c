#include "cli/salloc/options.h"

#include "cli/job/tenancy.h"
#include "cli/job/values.h"
#include "common/notation/signal_name.h"

static bool set_kill_signal(void *target, const option_t *option, const char *value, char **error) {
    int signal = 0;
    bool is_known = signal_parse(text_or(value, "TERM"), &signal);
    ((salloc_options_t *)target)->kill_signal = signal;
    return is_known || reject_value(target, option, error);
}

static bool silence_bell(void *target, const option_t *option, const char *value, char **error) {
    ((salloc_options_t *)target)->bell = false;
    return true;
}

#define AT(member) .offset = offsetof(salloc_options_t, member)
#define FOR_SRUN "the command runs here as it is; give this to its sruns", .status = OPTION_REFUSED

// clang-format off
static const option_t options[] = {
    {'I', "immediate", "[SECONDS]", "give up unless it can start at once, or that soon", set_immediate, AT(immediate_s),
     "_IMMEDIATE"},
    {0, "no-shell", NULL, "run nothing, and leave the job until it is cancelled or its time is up", option_set_flag,
     AT(no_shell)},
    {'K', "kill-command", "[SIGNAL]", "send the command SIGTERM, or this, if the job ends first", set_kill_signal,
     .variable = "_KILL_CMD"},
    {0, "bell", NULL, "ring when the job has started", option_set_flag, AT(bell), "_BELL"},
    {0, "no-bell", NULL, "do not", silence_bell, .variable = "_NO_BELL"},

    {'i', "input", "PATTERN", FOR_SRUN},
    {'o', "output", "PATTERN", FOR_SRUN},
    {'e', "error", "PATTERN", FOR_SRUN},
    {0, "open-mode", "MODE", FOR_SRUN},
    {0, "export", "LIST", FOR_SRUN},
    {0, "propagate", "[LIMITS]", FOR_SRUN},
    {0, "get-user-env", "[TIMEOUT]", "the command runs here, with salloc's own environment", .status = OPTION_REFUSED},
    {0, "x11", "[WHERE]", "X11 is not forwarded", .status = OPTION_REFUSED},
};
// clang-format on

const command_line_t salloc_command_line = {
    .program = "salloc",
    .operands = "[COMMAND [ARGUMENT...]]",
    .summary =
        "Gets a job, runs the command or a shell with the job's SLURM_* variables, and gives the job back when that\n"
        "ends. Options also come from SALLOC_* variables; the command line beats them.",
    .options = options,
    .option_count = COUNT_OF(options),
    .stops_at_operand = true,
    .shared = &job_command_line,
    .variable_prefix = "SALLOC",
};
