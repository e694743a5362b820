// jitney status
#include <inttypes.h>
#include <stdio.h>

#include "cli/cluster/folder.h"
#include "cli/cluster/plan.h"
#include "cli/cluster/survey.h"
#include "cli/commands.h"
#include "common/host/pid_file.h"

// As init scripts have them.
enum { EXIT_HEALTHY = 0, EXIT_AILING = 1, EXIT_STOPPED = 3 };
enum { ANSWER_TIMEOUT_MS = 3000 };

typedef struct {
    char *dir;
    bool quiet;
} status_options_t;

static const option_t options[] = {
    {'q', "quiet", NULL, "print nothing", option_set_flag, .offset = offsetof(status_options_t, quiet)},
    DIR_OPTION(status_options_t),
};

static const command_line_t command_line = {
    .program = "jitney status",
    .summary = "Shows the cluster's daemons on this machine, and where their logs are. The exit status is 0 if all of\n"
               "them serve, 1 if some do not, and 3 if no cluster is meant to be running.",
    .options = options,
    .option_count = COUNT_OF(options),
};

typedef struct {
    const char *dir;
    bool answered;
    cluster_info_t info;
    node_listing_t survey;
    char *text;
} report_t;

static void ask_controller(report_t *report) {
    AUTO_CLIENT *client = client_new(report->dir);
    client_set_timeout(client, ANSWER_TIMEOUT_MS);
    AUTO_RECORD(problem) problem = {0};
    report->answered =
        client_cluster_info(client, NULL, &report->info, &problem) && survey_take(client, &report->survey, &problem);
    text_append(&report->text, "Folder:         %s\nLogs:           %s/" LOG_FOLDER "\n", report->dir, report->dir);
    if (!report->answered) {
        text_append(&report->text, "Cluster:        the controller does not answer\nCause:          %s\n",
                    text_or(problem.detail, problem.message));
        return;
    }
    const cluster_info_t *info = &report->info;
    text_append(&report->text,
                "Cluster:        %s, on %s, Jitney %s\nConfiguration:  %s\n"
                "Jobs:           %" PRId64 " running, %" PRId64 " pending\n",
                text_or(info->name, "?"), text_or(info->host, "?"), text_or(info->version, "?"),
                text_or(info->conf_path, "?"), info->running_jobs, info->pending_jobs);
    if (info->store_trouble) {
        text_append(&report->text, "Trouble:        no change can be stored: %s\n", info->store_trouble);
    }
}

// Those that should run; or those that do, if the configuration cannot be read.
static daemon_t *list_daemons(report_t *report) {
    AUTO_RECORD(shape) shape = {0};
    AUTO_RECORD(conf) conf = {0};
    AUTO_FREE char *error = NULL;
    if (shape_recall(report->dir, &shape, &error) && shape_read_conf(report->dir, &shape, &conf, &error)) {
        return plan_daemons(report->dir, &shape, &conf);
    }
    text_append(&report->text, "Warning:        %s\n", error);
    return daemons_find_running(report->dir);
}

// Returns whether it serves.
static bool add_row(report_t *report, const daemon_t *daemon) {
    pid_t pid = 0;
    bool running = pid_file_is_held(report->dir, daemon->name, &pid);
    bool unheard =
        daemon->kind == DAEMON_AGENT && report->answered && !survey_shows_ready(&report->survey, report->dir, daemon);
    AUTO_FREE char *shown_pid = pid > 0 ? text_format("%d", pid) : text_copy("-");
    text_append(&report->text, "%-20s %8s  %s\n", daemon->name, shown_pid,
                !running  ? "not running; `jitney up` starts it"
                : unheard ? "running, but not registered"
                          : "running");
    return running && !unheard;
}

static int examine(report_t *report) {
    int64_t message_timeout_s = 0;
    if (!cluster_dir_is_up(report->dir, &message_timeout_s)) {
        text_append(&report->text, "No cluster is running in %s; `jitney up` starts one.\n", report->dir);
        return EXIT_STOPPED;
    }
    ask_controller(report);
    AUTO_DAEMONS *daemons = list_daemons(report);
    text_append(&report->text, "\n%-20s %8s  %s\n", "DAEMON", "PID", "STATE");
    bool healthy = report->answered && !report->info.store_trouble;
    EACH(daemon, daemons) {
        healthy &= add_row(report, daemon);
    }
    return healthy ? EXIT_HEALTHY : EXIT_AILING;
}

int status_main(int argc, char **argv) {
    status_options_t asked = {.dir = cluster_dir_find()};
    options_parse_or_exit(&command_line, argc, argv, &asked);
    report_t report = {.dir = asked.dir};
    int status = examine(&report);
    if (!asked.quiet) {
        fputs(report.text, stdout);
    }
    cluster_info_clear(&report.info);
    node_listing_clear(&report.survey);
    free(report.text);
    free(asked.dir);
    return status;
}
