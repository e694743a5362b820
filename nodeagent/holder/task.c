#include "nodeagent/holder/task.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/host/program.h"
#include "nodeagent/contain/containment.h"
#include "nodeagent/holder/environment.h"
#include "nodeagent/holder/job_files.h"
#include "nodeagent/holder/owner.h"
#include "nodeagent/holder/remark.h"
#include "nodeagent/holder/task_hooks.h"

char *task_name_host(const assignment_t *assignment, const char *cause) {
    AUTO_FREE char *host = program_host_name();
    return text_equal(host, assignment->node) ? text_format("%s: %s", host, cause)
                                              : text_format("%s (host %s): %s", assignment->node, host, cause);
}

static bool enter_job(const assignment_t *assignment, bool append, char **error) {
    const launch_t *launch = &assignment->launch;
    job_files_detach();
    owner_drop_daemon_allowances(assignment);
    if (!owner_become(launch, assignment->groups, error)) {
        return false;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL); // in case the launcher is no longer there to clean up after a dead holder
    if (!job_files_open(launch, append, error) || !environment_set_for_job(assignment, error)) {
        return false;
    }
    owner_set_limits(assignment);
    return containment_enter(assignment, 0, 0, error);
}

// The rest of the line after "#!".
static char *interpreter_of(bytes_t script) {
    if (!text_starts_with(script.data, "#!")) {
        return text_copy("");
    }
    const char *start = script.data + strlen("#!");
    start += strspn(start, " \t");
    return text_copy_part(start, MIN(strcspn(start, "\n"), PATH_MAX));
}

// Like Slurm, it makes errno the exit code.
static int execute_script(const launch_t *launch, const char *script, char **error) {
    AUTO_ARRAY const char **arguments = NULL;
    arrput(arguments, script);
    EACH(argument, launch->arguments) {
        arrput(arguments, *argument);
    }
    arrput(arguments, NULL);
    execv(script, (char **)arguments);
    int cause = errno;
    AUTO_FREE char *interpreter = interpreter_of(launch->script);
    if (cause != E2BIG && access(script, X_OK) == 0) {
        text_replace_formatted(error, "execve(): bad interpreter(%s): %s", interpreter, strerror(cause));
    } else {
        text_replace_formatted(error, "execve(): %s: %s", script, strerror(cause));
    }
    return cause;
}

static bool lacks_owner_or_folder(const launch_t *launch) {
    return geteuid() != launch->uid ||
           (access(text_or(launch->work_dir, ""), X_OK) < 0 && errno != EACCES && errno != ENOTDIR);
}

int task_become_script(const assignment_t *assignment, const char *program, char **error) {
    int exit_code = EXIT_FAILURE;
    if (enter_job(assignment, assignment->launch.append, error) && task_prolog_run(assignment, &exit_code, error)) {
        exit_code = execute_script(&assignment->launch, program, error);
    }
    AUTO_FREE char *failure = task_name_host(assignment, *error);
    remark(STDERR_FILENO, "%s", failure);
    if (lacks_owner_or_folder(&assignment->launch)) {
        text_replace_formatted(error, SUSPECT_MARK "%s", *error);
    }
    return exit_code;
}

int task_run_epilog(const assignment_t *assignment, const char *program, char **error) {
    if (!enter_job(assignment, true, error)) {
        return EXIT_FAILURE; // the script has met the same trouble, and told of it
    }
    if (!task_epilog_run(program, error)) {
        remark(STDERR_FILENO, "%s", *error);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int task_become_site_program(const assignment_t *assignment, const char *program, char **error) {
    owner_drop_daemon_allowances(assignment);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    environment_set_for_site(assignment);
    if (chdir("/") == 0) {
        execl(program, program, NULL);
    }
    text_replace_formatted(error, "cannot run %s: %s", program, strerror(errno));
    return EXIT_FAILURE;
}
