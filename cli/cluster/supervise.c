#include "cli/cluster/supervise.h"

#include <stdio.h>
#include <sys/wait.h>

#include "cli/cluster/folder.h"
#include "cli/cluster/process.h"
#include "cli/cluster/signals.h"
#include "cli/cluster/stop.h"
#include "common/host/clock.h"
#include "common/host/log.h"
#include "common/host/pid_file.h"

// A daemon that keeps dying waits twice as long before each restart, until it has lived for STEADY_AFTER_MS.
enum { ROUND_MS = 200, FIRST_BACKOFF_MS = 200, LONGEST_BACKOFF_MS = 10000, STEADY_AFTER_MS = 30000 };

typedef struct {
    daemon_t *daemon;
    off_t log_shown;
    int64_t restarted_ms;
    int64_t backoff_ms;
} ward_t;

static void show_logs(const char *dir, ward_t *wards) {
    EACH(ward, wards) {
        AUTO_TEXTS char **lines = daemon_read_log(dir, ward->daemon, &ward->log_shown);
        EACH(line, lines) {
            fprintf(stderr, "%s: %s\n", ward->daemon->name, *line);
        }
    }
}

static void reap(ward_t *wards) {
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        EACH(ward, wards) {
            if (ward->daemon->child == pid) {
                ward->daemon->child = 0;
                AUTO_FREE char *end = process_describe_end(status);
                log_line(status ? "warning" : "info", "%s %s", ward->daemon->name, end);
            }
        }
    }
}

static bool is_up(const char *dir) {
    int64_t message_timeout_s = 0;
    return cluster_dir_is_up(dir, &message_timeout_s);
}

static void restart_if_due(const char *dir, ward_t *ward) {
    int64_t now_ms = clock_steady_ms();
    AUTO(folder_unlock) int lock = NO_LOCK;
    // Whoever else holds the lock is starting or stopping the cluster, and may do so between the first two checks.
    if (now_ms < ward->restarted_ms + ward->backoff_ms || daemon_is_running(dir, ward->daemon) ||
        !folder_try_lock(dir, &lock) || !is_up(dir) || daemon_is_running(dir, ward->daemon)) {
        return;
    }
    bool was_steady = !ward->backoff_ms || now_ms - ward->restarted_ms > STEADY_AFTER_MS;
    ward->backoff_ms = was_steady ? FIRST_BACKOFF_MS : MIN(ward->backoff_ms * 2, LONGEST_BACKOFF_MS);
    ward->restarted_ms = now_ms;
    AUTO_FREE char *error = NULL;
    if (daemon_start(dir, ward->daemon, &error)) {
        log_info("restarted %s", ward->daemon->name);
    } else {
        log_error("cannot restart %s: %s", ward->daemon->name, error);
    }
}

// `jitney down` removes the marker before it signals this process, and keeps the lock until it has gone.
static bool stop_unless_down(const char *dir, char **error) {
    AUTO(folder_unlock) int lock = NO_LOCK;
    while (is_up(dir)) {
        if (folder_try_lock(dir, &lock)) {
            log_info("stopping the cluster");
            return stop_cluster(dir, false, error);
        }
        signals_wait(ROUND_MS);
    }
    return true;
}

bool supervise(const char *dir, daemon_t *daemons, int *lock, char **error) {
    AUTO_ARRAY ward_t *wards = NULL;
    EACH(daemon, daemons) {
        ward_t ward = {.daemon = daemon,
                       .log_shown = daemon->child ? daemon->log_offset : daemon_log_size(dir, daemon)};
        arrput(wards, ward);
    }
    if (!pid_file_claim(dir, SUPERVISOR_NAME, error)) {
        return false;
    }
    folder_unlock(lock);
    do {
        show_logs(dir, wards);
        reap(wards);
        EACH(ward, wards) {
            restart_if_due(dir, ward);
        }
    } while (!signals_wait(ROUND_MS) && is_up(dir));
    bool stopped = stop_unless_down(dir, error);
    show_logs(dir, wards);
    reap(wards);
    return stopped;
}
