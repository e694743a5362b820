#include "cli/cluster/signals.h"

#include <signal.h>
#include <stddef.h>

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    struct sigaction on_hangup;
    if (sigaction(SIGHUP, NULL, &on_hangup) == 0 && on_hangup.sa_handler != SIG_IGN) {
        sigaddset(&signals, SIGHUP);
    }
    return signals;
}

void signals_hold(void) {
    signal(SIGCHLD, SIG_DFL); // if the caller ignored it, there would be no exit statuses
    sigset_t signals = stop_signals();
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

bool signals_ask_to_stop(void) {
    sigset_t wanted = stop_signals();
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, &wanted);
    return !sigisemptyset(&pending);
}

bool signals_wait(int64_t timeout_ms) {
    sigset_t signals = stop_signals();
    sigaddset(&signals, SIGCHLD);
    struct timespec timeout = {.tv_sec = timeout_ms / 1000, .tv_nsec = timeout_ms % 1000 * 1000000};
    int received = sigtimedwait(&signals, NULL, &timeout);
    return received > 0 && received != SIGCHLD;
}
