#include "nodeagent/holder/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/log.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/holder.h"
#include "nodeagent/holder/owner.h"
#include "nodeagent/process.h"
#include "nodeagent/spool.h"

enum { HOLDER_LISTENER = STDERR_FILENO + 1 };

typedef struct {
    int channel; // -1 once the agent has gone
    int signals;
    wire_reader_t reader;
    struct {
        pid_t key;
        int value;
    } * listeners;  // of each living holder
    int *abandoned; // those of dead holders, which stay open until the orphans are dead too
    pid_t *daemons; // children that a Prolog or Epilog has left on purpose
} launcher_t;

static _Noreturn void become_holder(const assignment_t *assignment, int listener) {
    dup3(listener, HOLDER_LISTENER, O_CLOEXEC);
    closefrom(HOLDER_LISTENER + 1);
    _exit(holder_run(assignment, HOLDER_LISTENER));
}

static bool start_holder(launcher_t *launcher, const assignment_t *assignment, char **error) {
    int listener = spool_claim(&assignment->step);
    if (listener < 0) {
        return errno == EADDRINUSE || fail(error, "cannot make a socket in the spool: %s", strerror(errno));
    }
    pid_t holder = fork();
    if (holder == 0) {
        become_holder(assignment, listener);
    }
    if (holder < 0) {
        text_replace_formatted(error, "cannot start a process: %s", strerror(errno));
        close(listener);
        return false;
    }
    hmput(launcher->listeners, holder, listener);
    return true;
}

static bool take_assignment(launcher_t *launcher, char **error) {
    AUTO_RECORD(assignment) assignment = {0};
    if (!wire_reader_take(&launcher->reader, assignment_type(), &assignment, error)) {
        return false;
    }
    AUTO_RECORD(receipt) receipt = {.step = assignment.step};
    start_holder(launcher, &assignment, &receipt.failure);
    wire_send(launcher->channel, receipt_type(), &receipt); // if the agent has died, the next one finds the claim
    return true;
}

static void read_channel(launcher_t *launcher) {
    bool is_open = wire_reader_fill(&launcher->reader, launcher->channel);
    AUTO_FREE char *error = NULL;
    while (take_assignment(launcher, &error)) {
    }
    if (error) {
        log_error("the launcher cannot understand its agent: %s", error);
    }
    if (error || !is_open) {
        wire_reader_clear(&launcher->reader);
        close(launcher->channel);
        launcher->channel = -1;
        close(LAUNCHER_SPOOL_LOCK);
    }
}

static pid_t *known_children(const launcher_t *launcher) {
    pid_t *known = NULL;
    for (ptrdiff_t index = 0; index < hmlen(launcher->listeners); index++) {
        arrput(known, launcher->listeners[index].key);
    }
    EACH(daemon, launcher->daemons) {
        arrput(known, *daemon);
    }
    return known;
}

static void adopt_daemons(launcher_t *launcher) {
    AUTO_ARRAY pid_t *known = known_children(launcher);
    AUTO_ARRAY pid_t *newcomers = process_children(known);
    EACH(newcomer, newcomers) {
        arrput(launcher->daemons, *newcomer);
    }
}

// Each death wakes the launcher to look again, which finds whatever was forked in the meantime.
static void kill_orphans(launcher_t *launcher) {
    AUTO_ARRAY pid_t *known = known_children(launcher);
    AUTO_ARRAY pid_t *orphans = process_descendants(known);
    process_signal_each(orphans, SIGKILL);
    while (!orphans && arrlen(launcher->abandoned)) {
        close(arrpop(launcher->abandoned));
    }
}

static void forget_daemon(launcher_t *launcher, pid_t child) {
    for (ptrdiff_t index = arrlen(launcher->daemons) - 1; index >= 0; index--) {
        if (launcher->daemons[index] == child) {
            arrdelswap(launcher->daemons, index);
        }
    }
}

static void reap(launcher_t *launcher) {
    bool has_new_daemons = false;
    int status = 0;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (hmgeti(launcher->listeners, child) < 0) {
            forget_daemon(launcher, child);
            continue;
        }
        int listener = hmget(launcher->listeners, child);
        (void)hmdel(launcher->listeners, child);
        bool left_daemons = WIFEXITED(status) && WEXITSTATUS(status) == HOLDER_LEFT_DAEMONS;
        has_new_daemons |= left_daemons;
        if (status == 0 || left_daemons) {
            close(listener);
        } else {
            arrput(launcher->abandoned, listener);
        }
    }
    if (arrlen(launcher->abandoned)) {
        kill_orphans(launcher);
    } else if (has_new_daemons) {
        adopt_daemons(launcher);
    }
}

void launcher_run(void) {
    closefrom(LAUNCHER_SPOOL_LOCK + 1);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    spool_mark_launcher();
    owner_preload_name_services();
    launcher_t launcher = {.channel = LAUNCHER_CHANNEL, .signals = signals_divert()};
    while (launcher.channel >= 0 || hmlen(launcher.listeners) || arrlen(launcher.abandoned)) {
        struct pollfd watched[] = {{launcher.signals, POLLIN, 0}, {launcher.channel, POLLIN, 0}};
        poll(watched, COUNT_OF(watched), -1);
        if (watched[1].revents) {
            read_channel(&launcher);
        }
        if (watched[0].revents) {
            signals_take(launcher.signals);
            reap(&launcher);
        }
    }
    hmfree(launcher.listeners);
    arrfree(launcher.abandoned);
    arrfree(launcher.daemons);
}
