#include "nodeagent/holder/launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/log.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/holder.h"
#include "nodeagent/holder/regulars.h"
#include "nodeagent/holder/relay.h"
#include "nodeagent/process.h"
#include "nodeagent/spool.h"

enum { LONGEST_REST_MS = 1000 }; // after which a free holder is dismissed

// A holder serves one user and group all its life, so nothing of one's job can reach another's.
typedef struct {
    pid_t key;
    int64_t uid;
    int64_t gid;
    int listener;
    bool has_step;
    int relay; // -1 once it is dismissed
    int64_t free_since_ms;
} holder_t;

typedef struct {
    int channel; // -1 once the agent has gone
    int signals;
    int bell[2];
    wire_reader_t reader;
    regulars_t regulars;
    holder_t *holders; // a hash map of the living
    pid_t *resting;    // those that are free, the longest so first
    int *abandoned;    // the listeners of dead holders, which stay open until the orphans are dead too
    pid_t *daemons;    // children that a Prolog or Epilog has left on purpose
} launcher_t;

// The launcher's own first descriptors have these numbers, so none of the three is in another's way.
static _Noreturn void become_holder(assignment_t *assignment, int listener, int relay, int bell) {
    dup3(listener, HOLDER_LISTENER, O_CLOEXEC);
    dup3(relay, HOLDER_RELAY, O_CLOEXEC);
    dup3(bell, HOLDER_BELL, O_CLOEXEC);
    closefrom(HOLDER_BELL + 1);
    _exit(holder_run(assignment));
}

static bool fork_holder(launcher_t *launcher, assignment_t *assignment, int listener, char **error) {
    int relay[2] = {-1, -1};
    pid_t id = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, relay) < 0 ? -1 : fork();
    if (id == 0) {
        become_holder(assignment, listener, relay[1], launcher->bell[1]);
    }
    if (id < 0) {
        text_replace_formatted(error, "cannot start a process: %s", strerror(errno));
        close_if_open(&relay[0]);
        close(listener);
    } else {
        holder_t holder = {id, assignment->launch.uid, assignment->launch.gid, listener, true, relay[0], 0};
        hmputs(launcher->holders, holder);
        spool_keep_socket(&assignment->step, id);
    }
    close_if_open(&relay[1]);
    return id > 0;
}

static bool reuse_holder(launcher_t *launcher, const assignment_t *assignment) {
    for (ptrdiff_t index = arrlen(launcher->resting) - 1; index >= 0; index--) {
        holder_t *holder = hmgetp(launcher->holders, launcher->resting[index]);
        if (holder->uid == assignment->launch.uid && holder->gid == assignment->launch.gid) {
            if (!spool_claim_for(holder->key, &assignment->step)) {
                return false;
            }
            if (!relay_send(holder->relay, assignment)) {
                spool_forget(&assignment->step);
                return false;
            }
            holder->has_step = true;
            arrdel(launcher->resting, index);
            return true;
        }
    }
    return false;
}

static bool start_holder(launcher_t *launcher, assignment_t *assignment, char **error) {
    if (reuse_holder(launcher, assignment)) {
        return true;
    }
    int listener = spool_claim(&assignment->step);
    if (listener < 0) {
        return errno == EADDRINUSE || fail(error, "cannot make a socket in the spool: %s", strerror(errno));
    }
    return fork_holder(launcher, assignment, listener, error);
}

static void answer_bell(launcher_t *launcher) {
    for (pid_t id; read(launcher->bell[0], &id, sizeof id) == sizeof id;) {
        holder_t *holder = hmgetp_null(launcher->holders, id);
        if (holder) {
            holder->has_step = false;
            holder->free_since_ms = clock_steady_ms();
            arrput(launcher->resting, id);
        }
    }
}

// Returns for how long the next may still rest, as poll takes it.
static int dismiss_rested(launcher_t *launcher) {
    while (arrlen(launcher->resting)) {
        holder_t *holder = hmgetp(launcher->holders, launcher->resting[0]);
        int left_ms = launcher->channel < 0 ? 0 : deadline_wait_ms(holder->free_since_ms + LONGEST_REST_MS);
        if (left_ms) {
            return left_ms;
        }
        close_if_open(&holder->relay);
        arrdel(launcher->resting, 0);
    }
    return -1;
}

static bool take_assignment(launcher_t *launcher, char **error) {
    AUTO_RECORD(assignment) assignment = {0};
    if (!wire_reader_take(&launcher->reader, assignment_type(), &assignment, error)) {
        return false;
    }
    AUTO_RECORD(receipt) receipt = {.step = assignment.step};
    regulars_greet(&launcher->regulars, &assignment);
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
    for (ptrdiff_t index = 0; index < hmlen(launcher->holders); index++) {
        arrput(known, launcher->holders[index].key);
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

static void forget_process(pid_t **processes, pid_t gone) {
    for (ptrdiff_t index = arrlen(*processes) - 1; index >= 0; index--) {
        if ((*processes)[index] == gone) {
            arrdel(*processes, index);
        }
    }
}

static void reap(launcher_t *launcher) {
    bool has_new_daemons = false;
    int status = 0;
    for (pid_t child; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (hmgeti(launcher->holders, child) < 0) {
            regulars_note_exit(&launcher->regulars, child, status);
            forget_process(&launcher->daemons, child);
            continue;
        }
        holder_t holder = hmgets(launcher->holders, child);
        (void)hmdel(launcher->holders, child);
        forget_process(&launcher->resting, child);
        spool_forget_holder(child);
        close_if_open(&holder.relay);
        bool left_daemons = WIFEXITED(status) && WEXITSTATUS(status) == HOLDER_LEFT_DAEMONS;
        has_new_daemons |= left_daemons;
        if (status == 0 || left_daemons || !holder.has_step) {
            close(holder.listener);
        } else {
            arrput(launcher->abandoned, holder.listener);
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
    signals_reset();
    spool_mark_launcher();
    launcher_t launcher = {.channel = LAUNCHER_CHANNEL, .signals = signals_divert()};
    if (pipe2(launcher.bell, O_CLOEXEC | O_NONBLOCK) < 0) {
        log_error("the launcher cannot make a pipe: %s", strerror(errno));
        return;
    }
    while (launcher.channel >= 0 || hmlen(launcher.holders) || arrlen(launcher.abandoned)) {
        struct pollfd watched[] = {
            {launcher.bell[0], POLLIN, 0}, {launcher.channel, POLLIN, 0}, {launcher.signals, POLLIN, 0}};
        poll(watched, COUNT_OF(watched), dismiss_rested(&launcher));
        if (watched[0].revents) {
            answer_bell(&launcher);
        }
        if (watched[1].revents) {
            read_channel(&launcher);
        }
        if (watched[2].revents) {
            signals_take(launcher.signals);
            reap(&launcher);
        }
    }
    hmfree(launcher.holders);
    regulars_clear(&launcher.regulars);
    arrfree(launcher.resting);
    arrfree(launcher.abandoned);
    arrfree(launcher.daemons);
}
