#include "cli/cluster/daemon.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cluster/process.h"
#include "common/base/text.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/pid_file.h"
#include "common/limits.h"
#include "common/notation/hostlist.h"

#define PID_SUFFIX ".pid"

enum { LAST_WORDS_LINES = 10, LOG_READ_BYTES = MIB };

static const struct {
    const char *name; // an agent's is followed by its node's
    const char *program;
} kinds[] = {
    [DAEMON_SUPERVISOR] = {SUPERVISOR_NAME, "jitney"},
    [DAEMON_BROKER] = {"broker", "jitney-broker"},
    [DAEMON_CONTROLLER] = {"controller", "jitney-controller"},
    [DAEMON_AGENT] = {"node-", "jitney-nodeagent"},
};

void daemons_free(daemon_t **daemons) {
    EACH(daemon, *daemons) {
        free(daemon->name);
        free(daemon->node);
        texts_free(&daemon->command);
    }
    arrfree(*daemons);
}

void daemon_add_argument(daemon_t *daemon, const char *argument) {
    arrput(daemon->command, text_copy(argument));
}

daemon_t *daemons_add(daemon_t **daemons, const char *dir, daemon_kind_t kind, const char *node) {
    daemon_t daemon = {
        .kind = kind,
        .name = text_format("%s%s", kinds[kind].name, text_or(node, "")),
        .node = text_copy(node),
    };
    daemon_add_argument(&daemon, kinds[kind].program);
    daemon_add_argument(&daemon, "--dir");
    daemon_add_argument(&daemon, dir);
    if (node) {
        daemon_add_argument(&daemon, "--node");
        daemon_add_argument(&daemon, node);
    }
    arrput(*daemons, daemon);
    return &arrlast(*daemons);
}

daemon_t *daemons_find_running(const char *dir) {
    daemon_t *daemons = NULL;
    pid_t holder = 0;
    for (daemon_kind_t kind = DAEMON_SUPERVISOR; kind < DAEMON_AGENT; kind++) {
        if (pid_file_is_held(dir, kinds[kind].name, &holder)) {
            daemons_add(&daemons, dir, kind, NULL);
        }
    }
    AUTO_FREE char *run = text_format("%s/" RUN_FOLDER, dir);
    AUTO_TEXTS char **files = file_list_folder(run);
    hostlist_sort(files);
    EACH(file, files) {
        char *suffix = strrchr(*file, '.');
        if (text_starts_with(*file, kinds[DAEMON_AGENT].name) && text_equal(suffix, PID_SUFFIX)) {
            *suffix = '\0';
            if (pid_file_is_held(dir, *file, &holder)) {
                daemons_add(&daemons, dir, DAEMON_AGENT, *file + strlen(kinds[DAEMON_AGENT].name));
            }
        }
    }
    return daemons;
}

bool daemon_is_running(const char *dir, const daemon_t *daemon) {
    pid_t holder = 0;
    return daemon->child || pid_file_is_held(dir, daemon->name, &holder);
}

char *daemon_log_path(const char *dir, const daemon_t *daemon) {
    return text_format("%s/" LOG_FOLDER "/%s.log", dir, daemon->name);
}

off_t daemon_log_size(const char *dir, const daemon_t *daemon) {
    AUTO_FREE char *path = daemon_log_path(dir, daemon);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

bool daemon_start(const char *dir, daemon_t *daemon, char **error) {
    AUTO_FREE char *path = daemon_log_path(dir, daemon);
    daemon->log_offset = daemon_log_size(dir, daemon);
    return process_start(daemon->command, path, &daemon->child, error);
}

bool daemon_reap(daemon_t *daemon, int *status) {
    if (!daemon->child || waitpid(daemon->child, status, WNOHANG) == 0) {
        return false;
    }
    daemon->child = 0;
    return true;
}

char **daemon_read_log(const char *dir, const daemon_t *daemon, off_t *offset) {
    off_t size = daemon_log_size(dir, daemon);
    if (size < *offset) { // it has been rotated
        *offset = 0;
    }
    if (size == *offset) {
        return NULL;
    }
    AUTO_FREE char *path = daemon_log_path(dir, daemon);
    int log = open(path, O_RDONLY | O_CLOEXEC);
    if (log < 0) {
        return NULL;
    }
    size_t wanted = MIN(size - *offset, LOG_READ_BYTES);
    AUTO_FREE char *text = memory_allocate(wanted + 1);
    ssize_t got = pread(log, text, wanted, *offset);
    close(log);
    const char *last_break = got > 0 ? memrchr(text, '\n', got) : NULL;
    size_t taken = last_break ? last_break + 1 - text : got == LOG_READ_BYTES ? got : 0;
    text[taken] = '\0';
    *offset += (off_t)taken;
    return text_split(text, "\n");
}

char *daemon_last_words(const char *dir, const daemon_t *daemon) {
    off_t offset = MAX(daemon->log_offset, daemon_log_size(dir, daemon) - LOG_READ_BYTES);
    AUTO_TEXTS char **lines = daemon_read_log(dir, daemon, &offset);
    char *words = text_copy("");
    for (ptrdiff_t line = MAX(0, arrlen(lines) - LAST_WORDS_LINES); line < arrlen(lines); line++) {
        text_append(&words, "\n    %s", lines[line]);
    }
    return words;
}
