#include "cli/sbatch/foreign.h"

#include <ctype.h>
#include <string.h>

// Does what `--NAME=VALUE` does, or `--NAME` if `value` is NULL.
static bool as_sbatch(void *target, const char *name, const char *value, char **error) {
    return options_apply_named(&sbatch_command_line, name, value, target, error);
}

// In these tables, a row's help is the sbatch option that it stands for.
static bool rename_option(void *target, const option_t *option, const char *value, char **error) {
    return as_sbatch(target, option->help, value, error);
}

static bool skip(void *target, char letter, const char *value) {
    arrput(((job_options_t *)target)->warnings,
           text_format("#PBS -%c %s has no counterpart, and is left out", letter, value));
    return true;
}

// What follows "KEY=" in `item`, or NULL.
static const char *value_of(const char *item, const char *key) {
    return text_starts_with(item, key) && item[strlen(key)] == '=' ? item + strlen(key) + 1 : NULL;
}

static char *with_commas(const char *list, const char *separators) {
    AUTO_TEXTS char **items = text_split(list, separators);
    return texts_join(items, ",");
}

static const struct {
    const char *key;
    const char *option;
} pbs_resources[] = {
    {"walltime", "time"},
    {"cput", "time"},
    {"pcput", "time"},
    {"mem", "mem"},
    {"file", "tmp"},
    {"nice", "nice"},
    {"select", "nodes"},
    {"nodes", "nodes"},
    {"ppn", "ntasks-per-node"},
    {"mpiprocs", "ntasks-per-node"},
    {"ncpus", "mincpus"},
    {"proc", "constraint"},
    {"mppwidth", "ntasks"},
    {"mppnppn", "ntasks-per-node"},
    {"mppdepth", "cpus-per-task"},
    {"mppnodes", "nodelist"},
    {"gpus", "gpus-per-node"},
    {"naccelerators", "gpus-per-node"},
};

static bool set_pbs_resource(void *target, const char *item, char **error) {
    const char *nodes = value_of(item, "nodes");
    if (nodes && !isdigit((unsigned char)*nodes)) {
        AUTO_FREE char *hosts = with_commas(nodes, "+");
        return as_sbatch(target, "nodelist", hosts, error);
    }
    for (size_t row = 0; row < COUNT_OF(pbs_resources); row++) {
        const char *value = value_of(item, pbs_resources[row].key);
        if (value) {
            return as_sbatch(target, pbs_resources[row].option, value, error);
        }
    }
    return skip(target, 'l', item);
}

// walltime=1:00:00,nodes=2:ppn=4 or select=2:ncpus=8:mpiprocs=2
static bool set_pbs_resources(void *target, const option_t *option, const char *value, char **error) {
    AUTO_TEXTS char **items = text_split(value, ",");
    EACH(item, items) {
        AUTO_TEXTS char **parts = text_split(*item, value_of(*item, "nodes") || value_of(*item, "select") ? ":" : "");
        EACH(part, parts) {
            if (!set_pbs_resource(target, *part, error)) {
                return false;
            }
        }
    }
    job_request_t *request = &((job_options_t *)target)->request;
    if (strstr(value, "mpiprocs=") && request->tasks_per_node && request->min_cpus_per_node > request->tasks_per_node &&
        request->min_cpus_per_node % request->tasks_per_node == 0) {
        request->cpus_per_task = request->min_cpus_per_node / request->tasks_per_node;
    }
    return true;
}

static bool set_pbs_mail(void *target, const option_t *option, const char *value, char **error) {
    AUTO_FREE char *types =
        text_format("%s,%s,%s,%s", strchr(value, 'a') ? "FAIL" : "", strchr(value, 'b') ? "BEGIN" : "",
                    strchr(value, 'e') ? "END" : "", strchr(value, 'n') ? "NONE" : "");
    return as_sbatch(target, "mail-type", types, error);
}

// The variables are passed on beside all the others.
static bool add_pbs_variables(void *target, const option_t *option, const char *value, char **error) {
    AUTO_FREE char *list = text_format("%s,%s", text_or(((job_options_t *)target)->export, "ALL"), value);
    return as_sbatch(target, "export", list, error);
}

static bool set_pbs_attribute(void *target, const option_t *option, const char *value, char **error) {
    if (value_of(value, "umask")) {
        text_set(&((job_options_t *)target)->umask, value_of(value, "umask"));
        return true;
    }
    if (value_of(value, "depend")) {
        return as_sbatch(target, "dependency", value_of(value, "depend"), error);
    }
    return skip(target, 'W', value);
}

static const option_t pbs_options[] = {
    {'a', NULL, "TIME", "begin", .apply = rename_option},
    {'A', NULL, "NAME", "account", .apply = rename_option},
    {'e', NULL, "FILE", "error", .apply = rename_option},
    {'h', NULL, NULL, "hold", .apply = rename_option},
    {'J', NULL, "INDICES", "array", .apply = rename_option},
    {'M', NULL, "ADDRESS", "mail-user", .apply = rename_option},
    {'N', NULL, "NAME", "job-name", .apply = rename_option},
    {'o', NULL, "FILE", "output", .apply = rename_option},
    {'p', NULL, "AMOUNT", "nice", .apply = rename_option},
    {'q', NULL, "NAME", "partition", .apply = rename_option},
    {'t', NULL, "INDICES", "array", .apply = rename_option},
    {'l', NULL, "RESOURCES", .apply = set_pbs_resources},
    {'m', NULL, "EVENTS", .apply = set_pbs_mail},
    {'v', NULL, "VARIABLES", .apply = add_pbs_variables},
    {'W', NULL, "ATTRIBUTE", .apply = set_pbs_attribute},
    // Slurm passes over these too.
    {'c', .argument = "INTERVAL"},
    {'C', .argument = "PREFIX"},
    {.letter = 'I'},
    {'j', .argument = "STREAMS"},
    {'k', .argument = "STREAMS"},
    {'r', .argument = "y|n"},
    {'S', .argument = "SHELL"},
    {'u', .argument = "USERS"},
    {.letter = 'z'},
};

const command_line_t pbs_command_line = {
    .program = "sbatch", .options = pbs_options, .option_count = COUNT_OF(pbs_options), .stops_at_operand = true};

static bool set_bsub_hosts(void *target, const option_t *option, const char *value, char **error) {
    AUTO_FREE char *hosts = with_commas(value, " ");
    return as_sbatch(target, "nodelist", hosts, error);
}

// MIN[,MAX]
static bool set_bsub_tasks(void *target, const option_t *option, const char *value, char **error) {
    return as_sbatch(target, "ntasks", strchr(value, ',') ? strchr(value, ',') + 1 : value, error);
}

// [HOURS:]MINUTES
static bool set_bsub_time(void *target, const option_t *option, const char *value, char **error) {
    AUTO_FREE char *time = text_format("%s:00", value);
    return as_sbatch(target, "time", time, error);
}

static const option_t bsub_options[] = {
    {0, "cwd", "DIR", "chdir", .apply = rename_option},      {'e', NULL, "FILE", "error", .apply = rename_option},
    {'J', NULL, "NAME", "job-name", .apply = rename_option}, {'M', NULL, "SIZE", "mem-per-cpu", .apply = rename_option},
    {'o', NULL, "FILE", "output", .apply = rename_option},   {'q', NULL, "NAME", "partition", .apply = rename_option},
    {'x', NULL, NULL, "exclusive", .apply = rename_option},  {'m', NULL, "HOSTS", .apply = set_bsub_hosts},
    {'n', NULL, "COUNT", .apply = set_bsub_tasks},           {'W', NULL, "TIME", .apply = set_bsub_time},
};

const command_line_t bsub_command_line = {
    .program = "sbatch", .options = bsub_options, .option_count = COUNT_OF(bsub_options), .stops_at_operand = true};
