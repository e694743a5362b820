#include "cli/cluster/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cluster/patience.h"
#include "cli/cluster/process.h"
#include "common/base/text.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/pid_file.h"

enum { EXIT_LIMIT_MS = 4000, STOP_JOBS_LIMIT_MS = 20000 };

// The daemons of one kind in a list.
typedef struct {
    const char *dir;
    daemon_t *daemons;
    daemon_kind_t kind;
    bool children_only;
} group_t;

// The first member that still runs, after sending `signal_number` to all that do (0 sends nothing).
static const daemon_t *signal_group(const group_t *group, int signal_number) {
    const daemon_t *first = NULL;
    EACH(daemon, group->daemons) {
        int status = 0;
        daemon_reap(daemon, &status);
        pid_t pid = daemon->child;
        if (daemon->kind != group->kind ||
            (!pid && (group->children_only || !pid_file_is_held(group->dir, daemon->name, &pid)))) {
            continue;
        }
        if (pid > 0 && signal_number) {
            kill(pid, signal_number);
            kill(pid, SIGCONT);
        }
        first = first ?: daemon;
    }
    return first;
}

static bool ends_on(const group_t *group, int signal_number) {
    patience_t patience = patience_new(EXIT_LIMIT_MS);
    const daemon_t *left = signal_group(group, signal_number);
    while (left && patience_pause(&patience)) {
        left = signal_group(group, 0);
    }
    return !left;
}

static bool stop_group(const group_t *group, char **error) {
    if (ends_on(group, SIGTERM) || ends_on(group, SIGKILL)) {
        return true;
    }
    const daemon_t *left = signal_group(group, 0);
    return !left || fail(error, "%s outlived SIGKILL", left->name);
}

static bool is_locked(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool locked = flock(descriptor, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return locked;
}

static bool is_socket(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISSOCK(status.st_mode);
}

static bool any_entry(const char *folder, bool (*test)(const char *path)) {
    AUTO_TEXTS char **entries = file_list_folder(folder);
    EACH(entry, entries) {
        AUTO_FREE char *path = text_format("%s/%s", folder, *entry);
        if (test(path)) {
            return true;
        }
    }
    return false;
}

// A process that may yet start a step holds a lock there. Once none does, every step has its socket.
static bool is_busy(const char *node_spool) {
    return any_entry(node_spool, is_locked) || any_entry(node_spool, is_socket);
}

char **stop_find_busy_nodes(const char *dir) {
    AUTO_FREE char *spool = text_format("%s/" SPOOL_FOLDER, dir);
    AUTO_TEXTS char **nodes = file_list_folder(spool);
    char **busy = NULL;
    EACH(node, nodes) {
        AUTO_FREE char *node_spool = text_format("%s/%s", spool, *node);
        if (is_busy(node_spool)) {
            arrput(busy, text_copy(*node));
        }
    }
    return busy;
}

static bool await_stopper(const char *dir, daemon_t *stopper, const patience_t *patience, char **error) {
    int status = 0;
    bool in_time = true;
    while (stopper->child && !daemon_reap(stopper, &status) && in_time) {
        in_time = patience_pause(patience);
    }
    if (!stopper->child && status == 0) {
        return true;
    }
    AUTO_FREE char *end = stopper->child ? text_copy("took too long") : process_describe_end(status);
    AUTO_FREE char *words = daemon_last_words(dir, stopper);
    return fail(error, "jobs may be left on %s: the agent that was to stop them %s%s", stopper->node, end, words);
}

static bool stop_jobs(const char *dir, char **error) {
    AUTO_TEXTS char **nodes = stop_find_busy_nodes(dir);
    AUTO_DAEMONS *stoppers = NULL;
    bool stopped = true;
    EACH(node, nodes) {
        daemon_t *stopper = daemons_add(&stoppers, dir, DAEMON_AGENT, *node);
        daemon_add_argument(stopper, "--stop-jobs");
        stopped &= daemon_start(dir, stopper, error);
    }
    patience_t patience = patience_new(STOP_JOBS_LIMIT_MS);
    EACH(stopper, stoppers) {
        stopped &= await_stopper(dir, stopper, &patience, error);
    }
    return stop_group(&(group_t){dir, stoppers, DAEMON_AGENT, .children_only = true}, error) && stopped;
}

static bool check_reachable(const char *dir, const daemon_t *daemons, char **error) {
    EACH(daemon, daemons) {
        pid_t pid = 0;
        if (pid_file_is_held(dir, daemon->name, &pid) && pid <= 0) {
            return fail(error, "%s runs in another container: stop the cluster from there", daemon->name);
        }
    }
    return true;
}

bool stop_cluster(const char *dir, bool keep_jobs, char **error) {
    AUTO_DAEMONS *daemons = daemons_find_running(dir);
    if (!check_reachable(dir, daemons, error)) {
        return false;
    }
    bool stopped = stop_group(&(group_t){.dir = dir, .daemons = daemons, .kind = DAEMON_AGENT}, error);
    stopped &= keep_jobs || stop_jobs(dir, error);
    stopped &= stop_group(&(group_t){.dir = dir, .daemons = daemons, .kind = DAEMON_CONTROLLER}, error);
    stopped &= stop_group(&(group_t){.dir = dir, .daemons = daemons, .kind = DAEMON_BROKER}, error);
    cluster_dir_note_kept_jobs(dir, keep_jobs);
    cluster_dir_mark_down(dir);
    return stop_group(&(group_t){.dir = dir, .daemons = daemons, .kind = DAEMON_SUPERVISOR}, error) && stopped;
}

void stop_children(const char *dir, daemon_t *daemons) {
    AUTO_FREE char *error = NULL;
    for (daemon_kind_t kind = DAEMON_AGENT; kind > DAEMON_SUPERVISOR; kind--) {
        stop_group(&(group_t){dir, daemons, kind, .children_only = true}, &error);
    }
    AUTO_DAEMONS *others = daemons_find_running(dir);
    if (!others) {
        cluster_dir_mark_down(dir);
    }
}
