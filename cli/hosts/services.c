#include "cli/hosts/services.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cluster/process.h"
#include "common/bus/client.h"
#include "common/host/cluster_dir.h"
#include "common/host/program.h"

#define BROKER_UNIT "jitney-broker.service"

static bool run(const char *const *command, bool quietly, char **error) {
    AUTO(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (quietly) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t child = 0;
    int status = 0;
    int cause = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    if (cause || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        return fail(error, "cannot run %s: %s", command[0], strerror(cause ?: errno));
    }
    AUTO_FREE char *end = process_describe_end(status);
    return status == 0 || fail(error, "`%s %s` %s", basename(command[0]), command[1], end);
}

static bool systemd_can_serve(const char *dir) {
    AUTO_FREE char *system_dir = realpath(SYSTEM_CLUSTER_DIR, NULL);
    if (geteuid() != 0 || !text_equal(dir, system_dir) || access("/run/systemd/system", F_OK) < 0) {
        return false;
    }
    AUTO_FREE char *error = NULL;
    if (!run((const char *[]){"systemctl", "cat", BROKER_UNIT, NULL}, true, &error)) {
        fputs("warning: Jitney's systemd units are not installed, so run `jitney up` after each reboot\n", stderr);
    }
    return !error;
}

static bool enable_units(const char *dir, const host_conf_t *host, char **error) {
    const struct {
        const char *name;
        bool wanted;
    } units[] = {
        {BROKER_UNIT, true},
        {"jitney-controller.service", host->part == HOST_HEAD},
        {"jitney-nodeagent.service", !host->no_agent},
    };
    if (!cluster_dir_mark_up(dir, MEMBER_MESSAGE_TIMEOUT_S, error)) { // the units do too, but after they have "started"
        return false;
    }
    for (size_t row = 0; row < COUNT_OF(units); row++) {
        const char *command[] = {"systemctl", units[row].wanted ? "enable" : "disable", "--now", units[row].name, NULL};
        if (!run(command, false, error)) {
            return false;
        }
    }
    AUTO_CLIENT *client = client_new(dir);
    AUTO_RECORD(problem) problem = {0};
    return client_cluster_info(client, NULL, NULL, &problem) ||
           fail(error, "%s; `journalctl -u 'jitney-*'` shows the daemons' logs",
                text_or(problem.detail, problem.message));
}

bool services_start(const char *dir, const host_conf_t *host, bool foreground, char **error) {
    fflush(stdout);
    AUTO_FREE char *jitney = program_sibling("jitney");
    const char *up[] = {jitney, "up", "--dir", dir, foreground ? "--foreground" : NULL, NULL};
    if (foreground) {
        execv(jitney, (char *const *)up);
        return fail(error, "cannot run %s: %s", jitney, strerror(errno));
    }
    return systemd_can_serve(dir) ? enable_units(dir, host, error) : run(up, false, error);
}
