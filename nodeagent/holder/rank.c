#include "nodeagent/holder/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/file.h"
#include "nodeagent/contain/containment.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/environment.h"
#include "nodeagent/holder/job_files.h"
#include "nodeagent/holder/liaison.h"
#include "nodeagent/holder/owner.h"
#include "nodeagent/holder/remark.h"
#include "nodeagent/holder/task_hooks.h"
#include "nodeagent/site.h"

#define FALLBACK_FOLDER "/tmp"
enum { FAILURE_PIPE = STDERR_FILENO + 1, MPI_SOCKET };

static int64_t rank_number(const rank_t *rank) {
    return rank->assignment->launch.tasks.ranks[rank->local_rank];
}

// NULL unless it leads to a file.
static char *path_of(const rank_t *rank, const conduit_t *conduit) {
    pattern_facts_t facts = rank->plan->facts;
    facts.node = rank->assignment->node;
    facts.node_index = rank->assignment->launch.tasks.node_index;
    facts.rank = rank_number(rank);
    return conduit->kind == CONDUIT_FILE ? file_pattern_expand(text_or(conduit->pattern, "none"), &facts) : NULL;
}

// The other tasks' pipes must not stay open here.
static void take_descriptors(const rank_t *rank) {
    job_files_detach();
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(rank->streams.ends[stream], stream);
    }
    int mpi_socket = fcntl(rank->mpi_socket, F_DUPFD, MPI_SOCKET + 1); // out of the pipe's way
    dup3(rank->failure_pipe, FAILURE_PIPE, O_CLOEXEC);
    closefrom(dup2(mpi_socket, MPI_SOCKET) < 0 ? MPI_SOCKET : MPI_SOCKET + 1);
    if (rank->plan->terminal && rank_number(rank) == 0) {
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
}

static bool open_files(const rank_t *rank, char **error) {
    AUTO_FREE char *input = path_of(rank, &rank->plan->input);
    AUTO_FREE char *output = path_of(rank, &rank->plan->output);
    AUTO_FREE char *errors = path_of(rank, &rank->plan->errors);
    return (!input || job_files_open_input(input, error)) &&
           (!output || job_files_open_output(STDOUT_FILENO, output, true, error)) &&
           (!errors || job_files_open_output(STDERR_FILENO, errors, true, error));
}

// srun is often typed in a folder that only its own host has, for a command that needs none.
static bool enter_folder(const rank_t *rank, const char **folder, char **error) {
    *folder = text_or(rank->assignment->launch.work_dir, "");
    if (rank->plan->needs_work_dir) {
        return job_files_enter(*folder, error);
    }
    if (chdir(*folder) == 0) {
        return true;
    }
    remark(STDERR_FILENO, "couldn't chdir to `%s': %s: going to " FALLBACK_FOLDER " instead", *folder, strerror(errno));
    *folder = FALLBACK_FOLDER;
    return job_files_enter(*folder, error);
}

static bool enter_step(const rank_t *rank, char **error) {
    const assignment_t *assignment = rank->assignment;
    const char *folder = NULL;
    owner_drop_daemon_allowances(assignment);
    if (!owner_become(&assignment->launch, assignment->groups, error)) {
        return false;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!enter_folder(rank, &folder, error) || !open_files(rank, error) ||
        !environment_set_for_job(assignment, error)) {
        return false;
    }
    setenv("PWD", folder, true);
    environment_set_number("SLURM_PROCID", rank_number(rank));
    environment_set_number("SLURM_LOCALID", rank->local_rank);
    owner_set_limits(assignment);
    return (rank->mpi_socket < 0 || liaison_enter(MPI_SOCKET, error)) &&
           containment_enter(assignment, rank->local_rank, rank_number(rank), error);
}

// Like Slurm, it looks in the work folder last.
static char *find_program(const char *name, const char *search_path) {
    AUTO_TEXTS char **folders = text_split(strchr(name, '/') ? NULL : text_or(getenv("PATH"), search_path), ":");
    EACH(folder, folders) {
        AUTO_FREE char *path = text_format("%s/%s", *folder, name);
        AUTO_FREE char *inside = text_format("%s/.", path);
        if (access(path, X_OK) == 0 && access(inside, F_OK) < 0) {
            return TAKE(path);
        }
    }
    return text_format(strchr(name, '/') ? "%s" : "./%s", name);
}

// Like Slurm, it makes errno the exit code.
static int execute(const rank_t *rank, char **error) {
    const task_program_t *programs = rank->plan->programs;
    AUTO_TEXTS char **words = texts_copy(programs[arrlen(programs) > 1 ? rank->local_rank : 0].words);
    AUTO_FREE char *path = find_program(text_or(words[0], ""), rank->plan->search_path);
    arrput(words, NULL);
    execvp(path, words);
    int cause = errno;
    text_replace_formatted(error, "execve(): %s: %s", text_or(words[0], ""), strerror(cause));
    return cause;
}

static _Noreturn void give_up(int exit_code, const char *cause) {
    remark(STDERR_FILENO, "%s", cause);
    AUTO_FREE char *line = text_format("%.*s\n", PIPE_BUF - 1, cause);
    file_write_descriptor(FAILURE_PIPE, line, strlen(line));
    _exit(exit_code);
}

static _Noreturn void run_task(const rank_t *rank) {
    int exit_code = EXIT_FAILURE;
    char *error = NULL;
    environment_set_number("SLURM_TASK_PID", getpid());
    if (task_prolog_run(rank->assignment, &exit_code, &error) &&
        task_prolog_run_program(rank->plan->task_prolog, &exit_code, &error)) {
        exit_code = execute(rank, &error);
    }
    give_up(exit_code, error);
}

static _Noreturn void end_as(int status) {
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0); // the task has left its own core
        signals_unblock();
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

static void run_epilog(const char *program) {
    AUTO_FREE char *error = NULL;
    if (!text_is_empty(program) && !task_epilog_run(program, &error)) {
        remark(STDERR_FILENO, "%s", error);
    }
}

// This process stays, deaf to the signals that are meant for the task, and in the end passes for it.
static _Noreturn void run_task_and_epilogs(const rank_t *rank) {
    close(signals_divert());
    pid_t task = fork();
    if (task == 0) {
        signals_unblock();
        run_task(rank);
    }
    int status = 0;
    if (task < 0 || waitpid(task, &status, 0) < 0) {
        give_up(EXIT_FAILURE, text_format("cannot start a process: %s", strerror(errno)));
    }
    const char *pattern = rank->assignment->settings.task_epilog;
    run_epilog(rank->plan->task_epilog);
    run_epilog(text_is_empty(pattern) ? NULL : site_path(pattern, rank->assignment->node));
    end_as(status);
}

_Noreturn void rank_become(rank_t rank) {
    char *error = NULL;
    take_descriptors(&rank);
    if (!enter_step(&rank, &error)) {
        give_up(EXIT_FAILURE, error);
    }
    if (text_is_empty(rank.plan->task_epilog) && text_is_empty(rank.assignment->settings.task_epilog)) {
        run_task(&rank);
    }
    run_task_and_epilogs(&rank);
}

bool rank_files_need_emptying(const task_plan_t *plan) {
    return !plan->append && (plan->output.kind == CONDUIT_FILE || plan->errors.kind == CONDUIT_FILE);
}

_Noreturn void rank_empty_files(rank_t rank) {
    char *error = NULL;
    job_files_detach();
    closefrom(STDERR_FILENO + 1);
    if (!owner_become(&rank.assignment->launch, rank.assignment->groups, &error)) {
        _exit(EXIT_FAILURE);
    }
    const conduit_t *conduits[] = {&rank.plan->output, &rank.plan->errors};
    for (rank.local_rank = 0; rank.local_rank < arrlen(rank.assignment->launch.tasks.ranks); rank.local_rank++) {
        for (size_t row = 0; row < COUNT_OF(conduits); row++) {
            AUTO_FREE char *path = path_of(&rank, conduits[row]);
            if (path && truncate(path, 0) < 0) {
                continue; // it is new, or no plain file
            }
        }
    }
    _exit(EXIT_SUCCESS);
}
