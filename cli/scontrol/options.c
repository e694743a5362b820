#include "cli/scontrol/options.h"

#include "cli/scontrol/dispatch.h"

#define AT(member) .offset = offsetof(session_t, member)

static bool hide(void *target, const option_t *option, const char *value, char **error) {
    session_t *session = target;
    session->all = false;
    session->details = false;
    return true;
}

// The help that every command has would leave out scontrol's own commands.
static bool show_help(void *target, const option_t *option, const char *value, char **error) {
    dispatch_print_help();
    exit(EXIT_SUCCESS);
}

static const option_t options[] = {
    {'a', "all", NULL, "show hidden partitions too, with their jobs and nodes", option_set_flag, AT(all),
     .variable = "SCONTROL_ALL"},
    {'d', "details", NULL, "show more, such as the CPUs that a job has on each node", option_set_flag, AT(details)},
    {0, "hide", NULL, "undo --all and --details", .apply = hide},
    {'M', "clusters", "NAME", "fail unless this is the cluster's name, or `all`", option_set_text, AT(clusters),
     .variable = "SLURM_CLUSTERS"},
    {'M', "cluster", "NAME", NULL, option_set_text, AT(clusters)},
    {'o', "oneliner", NULL, "show each record on one line", option_set_flag, AT(one_line)},
    {'Q', "quiet", NULL, "let the exit status alone say that a request failed", option_set_flag, AT(quiet)},
    {'h', "help", NULL, NULL, .apply = show_help},
    {'v', "verbose", NULL, "there is nothing more to tell", .status = OPTION_WITHOUT_EFFECT},
    {'F', "future", NULL, "show FUTURE nodes too", option_set_flag, AT(future), .variable = "SCONTROL_FUTURE"},
    {0, "federation", NULL, "a cluster is in no federation", .status = OPTION_WITHOUT_EFFECT},
    {0, "local", NULL, "a cluster is in no federation", .status = OPTION_WITHOUT_EFFECT},
    {0, "sibling", NULL, "a cluster is in no federation", .status = OPTION_WITHOUT_EFFECT},
    {'u', "uid", "USER", "run scontrol as that user instead", .status = OPTION_REFUSED},
};

const command_line_t scontrol_command_line = {
    .program = SCONTROL,
    .operands = "[COMMAND]",
    .summary = "Show and change jobs, nodes and partitions. With no COMMAND, read one from each line of input.",
    .options = options,
    .option_count = COUNT_OF(options),
};
