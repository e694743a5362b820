#include "cli/cluster/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "common/host/program.h"
#include "common/limits.h"

static char **exec_arguments(char *const *command) {
    char **arguments = texts_copy(command);
    free(arguments[0]);
    arguments[0] = program_sibling(command[0]);
    arrput(arguments, NULL);
    return arguments;
}

bool process_become(char *const *command, char **error) {
    AUTO_TEXTS char **arguments = exec_arguments(command);
    execv(arguments[0], arguments);
    return fail(error, "cannot run %s: %s", arguments[0], strerror(errno));
}

static bool spawn(char *const *command, int output, int errors, pid_t *child, char **error) {
    AUTO_TEXTS char **arguments = exec_arguments(command);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&actions, "/");

    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    int cause = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !cause || fail(error, "cannot run %s: %s", arguments[0], strerror(cause));
}

bool process_start(char *const *command, const char *log_path, pid_t *child, char **error) {
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0640);
    if (log < 0) {
        return fail(error, "%s: %s", log_path, strerror(errno));
    }
    bool started = spawn(command, log, log, child, error);
    close(log);
    return started;
}

char *process_read_line(char *const *command, char **error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) {
        text_replace_formatted(error, "cannot make a pipe: %s", strerror(errno));
        return NULL;
    }
    pid_t child = 0;
    bool started = spawn(command, ends[1], STDERR_FILENO, &child, error);
    close(ends[1]);
    AUTO(bytes_free) bytes_t output = {0};
    bool read = started && file_read_descriptor(ends[0], command[0], MIB, &output, error);
    close(ends[0]);
    int status = 0;
    if (started && waitpid(child, &status, 0) == child && status != 0) {
        AUTO_FREE char *end = process_describe_end(status);
        read = fail(error, "%s %s", command[0], end);
    }
    return read ? text_copy_part(output.data, strcspn(output.data, "\n")) : NULL;
}

char *process_describe_end(int status) {
    return WIFSIGNALED(status)
               ? text_format("was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
               : text_format("exited with status %d", WEXITSTATUS(status));
}
