#include "cli/mailer/courier.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cluster/patience.h"
#include "cli/cluster/process.h"
#include "common/limits.h"

// Programs such as seff and smail call the cluster's commands, and so need to find them.
static char **environment_for(const courier_t *courier, const mail_t *mail) {
    static const char *const inherited[] = {"PATH", "HOME", "TZ", "JITNEY_DIR"};
    char **environment = texts_copy(mail->variables);
    arrput(environment, text_format("SLURM_CLUSTER_NAME=%s", text_or(courier->cluster, "")));
    for (size_t row = 0; row < COUNT_OF(inherited); row++) {
        const char *value = getenv(inherited[row]);
        if (value) {
            arrput(environment, text_format("%s=%s", inherited[row], value));
        }
    }
    arrput(environment, NULL);
    return environment;
}

bool courier_start(const courier_t *courier, const mail_t *mail, pid_t *child, char **error) {
    AUTO_FREE char *addresses = letter_addresses(mail, courier->domain, error);
    if (!addresses) {
        return false;
    }
    char *arguments[] = {courier->program, "-s", mail->subject, addresses, NULL};
    AUTO_TEXTS char **environment = environment_for(courier, mail);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    int failure = posix_spawn(child, courier->program, &actions, &attributes, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return !failure || fail(error, "cannot run %s: %s", courier->program, strerror(failure));
}

bool courier_await(const courier_t *courier, pid_t child, char **error) {
    int status = 0;
    for (patience_t patience = patience_new(MAX_MAIL_PROGRAM_MS); waitpid(child, &status, WNOHANG) == 0;) {
        if (!patience_pause(&patience)) {
            kill(-child, SIGKILL);
            waitpid(child, NULL, 0);
            return fail(error, "%s took longer than %d ms, and was killed", courier->program, MAX_MAIL_PROGRAM_MS);
        }
    }
    AUTO_FREE char *end = process_describe_end(status);
    return status == 0 || fail(error, "%s %s", courier->program, end);
}
