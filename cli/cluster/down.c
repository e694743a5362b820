// jitney down
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/cluster/folder.h"
#include "cli/cluster/stop.h"
#include "cli/commands.h"
#include "common/bus/client.h"
#include "common/command/complain.h"

#define PROGRAM "jitney down"

enum { COUNT_TIMEOUT_MS = 1000 };

typedef struct {
    char *dir;
    bool keep_jobs;
    bool yes;
} down_options_t;

#define MEMBER(name) .offset = offsetof(down_options_t, name)
static const option_t options[] = {
    {0, "keep-jobs", NULL, "let jobs run on, for the next `jitney up` to find", option_set_flag, MEMBER(keep_jobs)},
    {'y', "yes", NULL, "do not ask before stopping jobs", option_set_flag, MEMBER(yes)},
    DIR_OPTION(down_options_t),
};

static const command_line_t command_line = {
    .program = PROGRAM,
    .summary = "Stops the cluster's daemons and running jobs on this machine. The queue is kept, and stopped jobs go\n"
               "back into it if they allow that. On a terminal it asks before it stops a job.",
    .options = options,
    .option_count = COUNT_OF(options),
};

// NULL if no job would be stopped.
static char *describe_victims(const char *dir) {
    AUTO_TEXTS char **busy = stop_find_busy_nodes(dir);
    if (!busy) {
        return NULL;
    }
    AUTO_CLIENT *client = client_new(dir);
    client_set_timeout(client, COUNT_TIMEOUT_MS);
    AUTO_RECORD(cluster_info) info = {0};
    AUTO_RECORD(problem) problem = {0};
    if (!client_cluster_info(client, NULL, &info, &problem)) {
        return text_copy("Jobs may be running");
    }
    return info.running_jobs
               ? text_format("%" PRId64 " job%s running", info.running_jobs, info.running_jobs == 1 ? " is" : "s are")
               : NULL;
}

static bool confirm(const char *dir) {
    AUTO_FREE char *victims = describe_victims(dir);
    if (!victims) {
        return true;
    }
    fprintf(stderr, "%s. Stop them, and requeue those that allow it? [y/N] ", victims);
    AUTO_FREE char *answer = NULL;
    size_t capacity = 0;
    return getline(&answer, &capacity, stdin) > 0 && rpmatch(answer) > 0;
}

static bool bring_down(down_options_t *asked, char **error) {
    if (!folder_was_used(asked->dir)) {
        printf("No cluster is running in %s.\n", asked->dir);
        return true;
    }
    if (!folder_accept(&asked->dir, error)) {
        return false;
    }
    if (!asked->keep_jobs && !asked->yes && isatty(STDIN_FILENO) && isatty(STDERR_FILENO) && !confirm(asked->dir)) {
        return fail(error, "nothing was stopped; --keep-jobs stops the daemons alone");
    }
    AUTO(folder_unlock) int lock = NO_LOCK;
    signal(SIGCHLD, SIG_DFL); // if the caller ignored it, there would be no exit statuses
    if (!folder_lock(asked->dir, &lock, error) || !stop_cluster(asked->dir, asked->keep_jobs, error)) {
        return false;
    }
    printf("The cluster in %s is down%s.\n", asked->dir, asked->keep_jobs ? "; its jobs run on" : "");
    return true;
}

int down_main(int argc, char **argv) {
    down_options_t asked = {.dir = cluster_dir_find()};
    options_parse_or_exit(&command_line, argc, argv, &asked);
    AUTO_FREE char *error = NULL;
    bool done = bring_down(&asked, &error);
    if (!done) {
        complain(PROGRAM, "%s", error);
    }
    free(asked.dir);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
