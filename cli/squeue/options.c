#include "cli/squeue/options.h"

#include <unistd.h>

static bool set_jobs(void *target, const option_t *option, const char *value, char **error) {
    squeue_options_t *options = target;
    text_set(&options->jobs, value);
    options->jobs_follow = !value;
    return true;
}

static bool set_steps(void *target, const option_t *option, const char *value, char **error) {
    squeue_options_t *options = target;
    text_set(&options->steps, value);
    options->steps_follow = !value;
    options->step_view = true;
    return true;
}

static bool set_own_user(void *target, const option_t *option, const char *value, char **error) {
    text_replace_formatted(&((squeue_options_t *)target)->users, "%u", getuid());
    return true;
}

#define AT(member) .offset = offsetof(squeue_options_t, member)
#define FLAG(member) option_set_flag, AT(member)
#define TEXT(member) option_set_text, AT(member)

static const option_t rows[] = {
    {'j', "jobs", "[IDS]", "only these jobs, arrays or tasks: 7,8_3,9_[1-4]", .apply = set_jobs},
    {'u', "user", "USERS", "only jobs of these users, by name or number", TEXT(users), "SQUEUE_USERS"},
    {'u', "users", "USERS", NULL, TEXT(users)},
    {0, "me", NULL, "only your own jobs", .apply = set_own_user},
    {'n', "name", "NAMES", "only jobs of these names", TEXT(names), "SQUEUE_NAMES"},
    {'p', "partition", "NAMES", "only jobs in these partitions", TEXT(partitions), "SQUEUE_PARTITION"},
    {'p', "partitions", "NAMES", NULL, TEXT(partitions)},
    {'A', "account", "NAMES", "only jobs of these accounts", TEXT(accounts), "SQUEUE_ACCOUNT"},
    {'A', "accounts", "NAMES", NULL, TEXT(accounts)},
    {'U', NULL, "NAMES", NULL, TEXT(accounts)},
    {'q', "qos", "NAMES", "only jobs with these qualities of service", TEXT(qos), "SQUEUE_QOS"},
    {'t', "states", "STATES", "only jobs in these states, or all; by default the unfinished", TEXT(states),
     "SQUEUE_STATES"},
    {'w', "nodelist", "HOSTS", "only jobs that have one of these nodes", TEXT(nodes)},
    {'w', "nodes", "HOSTS", NULL, TEXT(nodes)},
    {'L', "licenses", "NAMES", "only jobs that ask for one of these licenses", TEXT(licenses), "SQUEUE_LICENSES"},
    {'R', "reservation", "NAME", "only jobs in this reservation", TEXT(reservation)},

    {'s', "steps", "[IDS]", "list steps in place of jobs: all, or these: 7.0,8_3.batch", .apply = set_steps},
    {0, "start", NULL, "list waiting jobs by their expected start", FLAG(start_view)},
    {0, "only-job-state", NULL, "list ids and states alone", FLAG(state_view)},
    {'r', "array", NULL, "a line for every task of an array", FLAG(unfold_arrays), "SQUEUE_ARRAY"},
    {0, "array-unique", NULL, "a line of their own for waiting tasks that were changed", FLAG(keep_records_apart),
     "SQUEUE_ARRAY_UNIQUE"},
    {'P', "priority", NULL, "a line for each partition that a job waits in", FLAG(by_partition), "SQUEUE_PRIORITY"},
    {0, "noconvert", NULL, "show sizes in megabytes: 2048M, not 2G", FLAG(no_convert)},

    {0, "sibling", NULL, "there are no federations", .variable = "SQUEUE_SIBLING", .status = OPTION_WITHOUT_EFFECT},
};

const command_line_t squeue_command_line = {
    .program = "squeue",
    .operands = "[-j IDS]",
    .summary = "Lists the jobs in the queue. Lists take commas; a job must pass every filter.\n"
               "The usual order is P,t,-p: by partition, state and falling priority.",
    .options = rows,
    .option_count = COUNT_OF(rows),
    .shared = &table_command_line,
    .variable_prefix = "SQUEUE",
};

static bool take_operands(squeue_options_t *options, char **operands, char **error) {
    if (*operands && options->jobs_follow) {
        text_set(&options->jobs, *operands++);
    } else if (*operands && options->steps_follow) {
        text_set(&options->steps, *operands++);
    }
    return !*operands || fail(error, "Unrecognized option: %s", *operands);
}

bool squeue_options_read(squeue_options_t *options, int argc, char **argv, char **error) {
    if (!options_read_environment(&squeue_command_line, options, error)) {
        return false;
    }
    table_options_t *table = &options->table;
    AUTO(table_format_clear) table_format_t usual_format = TAKE(table->format);
    AUTO_FREE char *usual_states = TAKE(options->states);
    int first_operand = options_parse(&squeue_command_line, argc, argv, options, error);
    if (first_operand < 0 || !take_operands(options, argv + first_operand, error) ||
        !table_options_check(table, error)) {
        return false;
    }
    if (table->format.letters && table->format.names) {
        return fail(error, "-O (--Format) is incompatible with -o (--format)");
    }
    if (!table->long_view && !options->start_view && !options->state_view && !options->step_view) {
        table_options_fall_back(table, &usual_format);
    }
    if (!options->states) {
        options->states = text_copy(options->start_view ? job_state_name(JOB_PENDING) : usual_states);
    }
    return true;
}

void squeue_options_clear(squeue_options_t *options) {
    table_options_clear(&options->table);
    char *lists[] = {options->jobs,       options->steps,    options->users,      options->names,
                     options->partitions, options->accounts, options->qos,        options->states,
                     options->nodes,      options->licenses, options->reservation};
    for (size_t index = 0; index < COUNT_OF(lists); index++) {
        free(lists[index]);
    }
    *options = (squeue_options_t){0};
}
