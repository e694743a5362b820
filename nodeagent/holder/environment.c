#include "nodeagent/holder/environment.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/cluster_dir.h"
#include "nodeagent/holder/login.h"
#include "nodeagent/holder/remark.h"
#include "nodeagent/site.h"

#define FALLBACK_TMPDIR "/tmp"

// putenv keeps its argument, and takes a bare name as one to remove.
static void put_all(char *const *variables) {
    EACH(variable, variables) {
        putenv(*variable);
    }
}

// Unlike putenv on each, this takes time in proportion to their number. The texts must last as long as the process.
static void replace_all(char *const *variables) {
    environ = memory_allocate((arrlenu(variables) + 1) * sizeof *environ);
    EACH(variable, variables) {
        environ[variable - variables] = *variable;
    }
}

void environment_set_number(const char *name, int64_t number) {
    AUTO_FREE char *value = text_format("%" PRId64, number);
    setenv(name, value, true);
}

// The submitter's TMPDIR may exist only on the host where they were.
static void settle_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) {
        setenv("TMPDIR", FALLBACK_TMPDIR, true);
    } else if ((mkdir(folder, 0700) < 0 && errno != EEXIST) || access(folder, W_OK | X_OK) < 0) {
        remark(STDERR_FILENO, "Unable to create TMPDIR [%s]: %s", folder, strerror(errno));
        remark(STDERR_FILENO, "Setting TMPDIR to " FALLBACK_TMPDIR);
        setenv("TMPDIR", FALLBACK_TMPDIR, true);
    }
}

static void add_what_the_node_knows(const assignment_t *assignment) {
    const char *const variables[][2] = {
        {CLUSTER_DIR_VARIABLE, assignment->dir},   {"HOSTNAME", assignment->node},
        {"PWD", assignment->launch.work_dir},      {"SLURMD_NODENAME", assignment->node},
        {"SLURM_TOPOLOGY_ADDR", assignment->node}, {"SLURM_TOPOLOGY_ADDR_PATTERN", "node"},
    };
    for (size_t row = 0; row < COUNT_OF(variables); row++) {
        setenv(variables[row][0], variables[row][1], true);
    }
    if (assignment->step.number == STEP_BATCH) {
        setenv("ENVIRONMENT", "BATCH", true);
    }
    environment_set_number("SLURM_TASK_PID", getpid());
    environment_set_number("SLURM_PRIO_PROCESS", getpriority(PRIO_PROCESS, 0));
    settle_temporary_folder();
}

bool environment_set_for_job(const assignment_t *assignment, char **error) {
    const launch_t *launch = &assignment->launch;
    if (launch->context.login_environment) {
        AUTO_TEXTS char **login = login_basic_variables();
        replace_all(texts_copy(login));
        if (!login_run_profile(&login, error)) {
            return false;
        }
        replace_all(TAKE(login));
        AUTO_FREE char *search_path = site_search_path(text_or(getenv("PATH"), STANDARD_SEARCH_PATH));
        setenv("PATH", search_path, true);
        put_all(launch->context.environment);
    } else {
        replace_all(launch->context.environment);
    }
    put_all(launch->variables);
    add_what_the_node_knows(assignment);
    return true;
}

void environment_set_for_site(const assignment_t *assignment) {
    replace_all(site_environment(assignment->dir, assignment->node));
    put_all(assignment->launch.variables);
    setenv("SLURM_SCRIPT_CONTEXT", assignment->step.number == STEP_PROLOG ? "prolog_slurmd" : "epilog_slurmd", true);
}
