#include "nodeagent/holder/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/clock.h"
#include "common/host/file.h"
#include "common/limits.h"

int signals_divert(void) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

bool signals_take(int signals) {
    struct signalfd_siginfo taken[2] = {0}; // each of the two is pending at most once
    return read(signals, taken, sizeof taken) > 0 && (taken[0].ssi_signo == SIGTERM || taken[1].ssi_signo == SIGTERM);
}

void signals_reset(void) {
    // The C library refuses to touch its own two signals, which its posix_spawn leaves ignored. Zeros mean SIG_DFL.
    static const struct sigaction default_action;
    for (int number = 1; number < NSIG; number++) {
        syscall(SYS_rt_sigaction, number, &default_action, NULL, NSIG / CHAR_BIT);
    }
}

void signals_unblock(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void close_if_open(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
}

int deadline_wait_ms(int64_t deadline_ms) {
    int64_t left_ms = deadline_ms - clock_steady_ms();
    return MAX(MIN(left_ms, INT32_MAX), 0);
}

bool child_wait(pid_t child, int64_t deadline_ms, int *status) {
    sigset_t child_signal;
    sigset_t usual;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &usual);
    pid_t reaped = 0;
    for (int wait_ms; (reaped = waitpid(child, status, WNOHANG)) == 0 && (wait_ms = deadline_wait_ms(deadline_ms));) {
        sigtimedwait(&child_signal, NULL, &(struct timespec){wait_ms / 1000, wait_ms % 1000 * 1000000L});
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return reaped == child;
}

static void redirect(posix_spawn_file_actions_t *actions, int source, int target) {
    if (source < 0) {
        posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDWR, 0);
    } else {
        posix_spawn_file_actions_adddup2(actions, source, target);
    }
}

static bool start(const child_t *child, int output, pid_t *id, char **error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, -1, STDIN_FILENO);
    redirect(&actions, output, STDOUT_FILENO);
    redirect(&actions, child->shows_errors ? STDERR_FILENO : -1, STDERR_FILENO);
    int cause = posix_spawn(id, child->program, &actions, NULL, child->arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || fail(error, "cannot run %s: %s", child->program, strerror(cause));
}

static bool run_to_end(child_t *child, int output, char **error) {
    pid_t id = 0;
    int status = 0;
    if (!start(child, output, &id, error)) {
        return false;
    }
    if (!child_wait(id, child->deadline_ms ? child->deadline_ms : NO_DEADLINE, &status)) {
        kill(id, SIGKILL);
        return fail(error, "%s took too long", child->program);
    }
    if (WIFEXITED(status)) {
        child->exit_code = WEXITSTATUS(status);
    }
    AUTO_FREE char *end = child_describe_end(status);
    return status == 0 || fail(error, "%s %s", child->program, end);
}

// The output goes to a file in memory. A pipe would stay open in any daemon that the program starts.
bool child_run(child_t *child, char **error) {
    child->exit_code = EXIT_FAILURE;
    if (!child->output) {
        return run_to_end(child, -1, error);
    }
    int output = memfd_create("output", MFD_CLOEXEC);
    if (output < 0) {
        return fail(error, "cannot collect the output of %s: %s", child->program, strerror(errno));
    }
    bool succeeded = run_to_end(child, output, error);
    lseek(output, 0, SEEK_SET);
    if (!file_read_descriptor(output, child->program, MAX_HOOK_OUTPUT_BYTES, child->output, error)) {
        child->exit_code = EXIT_FAILURE;
        succeeded = fail(error, "too much output from %s", *error);
    }
    close(output);
    return succeeded;
}

char *child_describe_end(int status) {
    return WIFSIGNALED(status) ? text_format("was killed by signal %d", WTERMSIG(status))
                               : text_format("exited with code %d", WEXITSTATUS(status));
}
