#include "cli/scancel/options.h"

#include <string.h>
#include <unistd.h>

#include "cli/job/identity.h"
#include "cli/job/node_file.h"
#include "common/notation/signal_name.h"

// A filter has one value, the last given, in which a comma is no separator.
static bool set_only_text(void *target, const option_t *option, const char *value, char **error) {
    char ***list = OPTION_MEMBER(char **, target, option);
    texts_free(list);
    arrput(*list, text_copy(value));
    return true;
}

static bool set_owner(scancel_options_t *options, uid_t uid) {
    arrfree(options->filter.uids);
    arrput(options->filter.uids, uid);
    return true;
}

static bool set_user(void *target, const option_t *option, const char *value, char **error) {
    const struct passwd *user = identity_find_user(value);
    return user ? set_owner(target, user->pw_uid) : fail(error, "Invalid user name: %s", value);
}

static bool set_me(void *target, const option_t *option, const char *value, char **error) {
    return set_owner(target, getuid());
}

static bool set_nodes(void *target, const option_t *option, const char *value, char **error) {
    char **nodes = &((scancel_options_t *)target)->filter.nodes;
    text_set(nodes, value);
    return !strchr(value, '/') || node_file_read(value, nodes, error);
}

static bool set_state(void *target, const option_t *option, const char *value, char **error) {
    for (job_state_t state = 0; state < job_state_enumeration()->count; state++) {
        if (strcasecmp(value, job_state_name(state)) == 0 || strcasecmp(value, job_state_code(state)) == 0) {
            return set_only_text(target, option, job_state_name(state), error);
        }
    }
    ((scancel_options_t *)target)->bare_error = true;
    return fail(error, "Invalid job state specified: %s\nValid job states are PENDING, RUNNING, and SUSPENDED", value);
}

static bool set_signal(void *target, const option_t *option, const char *value, char **error) {
    scancel_options_t *options = target;
    int signal = 0;
    options->bare_error = !signal_parse(value, &signal);
    options->signal = signal;
    return !options->bare_error || fail(error, "Unknown job signal: %s", value);
}

#define AT(member) .offset = offsetof(scancel_options_t, member)

// clang-format off
static const option_t options[] = {
    {'u', "user", "USER", "only this user's jobs", set_user, .variable = "SCANCEL_USER"},
    {0, "me", NULL, "only your own", .apply = set_me},
    {'n', "name", "NAME", "only jobs of this name", set_only_text, AT(filter.names), "SCANCEL_NAME"},
    {'n', "jobname", "NAME", NULL, set_only_text, AT(filter.names)},
    {'t', "state", "STATE", "only PENDING, RUNNING or SUSPENDED ones", set_state, AT(filter.states), "SCANCEL_STATE"},
    {'p', "partition", "NAME", "only jobs in this partition", set_only_text, AT(filter.partitions),
     "SCANCEL_PARTITION"},
    {'w', "nodelist", "HOSTS", "only jobs on one of these nodes; with a slash, a file that lists them",
     .apply = set_nodes},
    {'A', "account", "NAME", "only jobs of this account", set_only_text, AT(filter.accounts), "SCANCEL_ACCOUNT"},
    {'q', "qos", "NAME", "only jobs of this quality of service", set_only_text, AT(filter.qos), "SCANCEL_QOS"},
    {0, "wckey", "KEY", "only jobs with this workload key", set_only_text, AT(filter.wckeys), "SCANCEL_WCKEY"},
    {'R', "reservation", "NAME", "only jobs in this reservation", set_only_text, AT(filter.reservations)},
    {'M', "clusters", "NAMES", "insist on this cluster, or on `all`", option_set_text, AT(clusters), "SLURM_CLUSTERS"},
    {'M', "cluster", "NAMES", NULL, option_set_text, AT(clusters)},

    {'s', "signal", "SIGNAL", "send this to the job's steps, and let it run on", .apply = set_signal},
    {'b', "batch", NULL, "send it to the script's own process instead", option_set_flag, AT(batch), "SCANCEL_BATCH"},
    {'f', "full", NULL, "send it to every process of the job", option_set_flag, AT(full), "SCANCEL_FULL"},

    {'i', "interactive", NULL, "ask before each job", option_set_flag, AT(interactive), "SCANCEL_INTERACTIVE"},
    {'Q', "quiet", NULL, "say nothing of jobs that have ended or are unknown", option_set_flag, AT(quiet)},
    {'v', "verbose", NULL, "name each job", option_set_flag, AT(verbose), "SCANCEL_VERBOSE"},

    {0, "ctld", NULL, "every request goes through the controller", .variable = "SCANCEL_CTLD", OPTION_WITHOUT_EFFECT},
    {'H', "hurry", NULL, "there are no burst buffers to wait for", .variable = "SCANCEL_HURRY", OPTION_WITHOUT_EFFECT},
    {0, "sibling", "CLUSTER", "there are no federations", .status = OPTION_REFUSED},
};
// clang-format on

const command_line_t scancel_command_line = {
    .program = "scancel",
    .operands = "[JOB...]",
    .summary = "Cancels or signals the jobs that match all of the filters.\n"
               "A JOB is 7 (a job, or a whole array), 7_3 or 7_[1-4,9].",
    .options = options,
    .option_count = COUNT_OF(options),
};
