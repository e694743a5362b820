#include "cli/job/interrupts.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/text.h"

int interrupts_divert(void) {
    static const int wanted[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD, SIGWINCH, SIGCONT};
    signal(SIGCHLD, SIG_DFL); // ignored, it would take the children's statuses with it
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t row = 0; row < COUNT_OF(wanted); row++) {
        struct sigaction action;
        if (wanted[row] != SIGHUP || (sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler != SIG_IGN)) {
            sigaddset(&signals, wanted[row]);
        }
    }
    int interrupts = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    sigaddset(&signals, SIGPIPE); // the write fails instead
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return interrupts;
}

int interrupts_take(int interrupts) {
    struct signalfd_siginfo taken;
    return read(interrupts, &taken, sizeof taken) == sizeof taken ? (int)taken.ssi_signo : 0;
}

bool interrupt_means_end(int signal) {
    return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT;
}

bool interrupts_spawn(char *const *words, pid_t *child, char **error) {
    AUTO_TEXTS char **arguments = texts_copy(words);
    arrput(arguments, NULL);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &none);
    int cause = posix_spawnp(child, words[0], NULL, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return !cause || fail(error, "Unable to exec command \"%s\": %s", words[0], strerror(cause));
}
