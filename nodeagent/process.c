// Not every kernel has /proc/PID/task/TID/children, so the tree is pieced together from every process's parent.
#include "nodeagent/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/limits.h"

enum { PARENT_FIELD = 4, START_FIELD = 22 }; // of /proc/PID/stat, counted from 1

// `after_name` is the bracket that ends field 2.
static int64_t stat_field(const char *after_name, int number) {
    const char *at = after_name;
    for (int field = 2; at && field < number; field++) {
        at = strchr(at + 1, ' ');
    }
    return at ? strtoll(at, NULL, 10) : 0;
}

process_t process_read(pid_t id) {
    AUTO_FREE char *path = text_format("/proc/%d/stat", id);
    char line[KIB] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return (process_t){0};
    }
    ssize_t size = read(file, line, sizeof line - 1);
    close(file);
    const char *after_name = size > 0 ? strrchr(line, ')') : NULL; // the name may hold anything, brackets too
    if (!after_name) {
        return (process_t){0};
    }
    return (process_t){id, stat_field(after_name, PARENT_FIELD), stat_field(after_name, START_FIELD)};
}

static process_t *read_all(void) {
    process_t *processes = NULL;
    DIR *folder = opendir("/proc");
    if (!folder) {
        return NULL;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int64_t id = 0;
        if (text_to_integer(entry->d_name, 1, INT32_MAX, &id)) {
            arrput(processes, process_read(id));
        }
    }
    closedir(folder);
    return processes;
}

static bool is_among(const pid_t *ids, pid_t id) {
    EACH(candidate, ids) {
        if (*candidate == id) {
            return true;
        }
    }
    return false;
}

// A process is taken once, even if an id that was reused during the scan has made a loop.
static void take_children(process_t *processes, pid_t parent, const pid_t *spared, pid_t **taken) {
    EACH(process, processes) {
        if (process->parent == parent && !is_among(spared, process->id)) {
            process->parent = 0;
            arrput(*taken, process->id);
        }
    }
}

pid_t *process_children(const pid_t *spared) {
    AUTO_ARRAY process_t *processes = read_all();
    pid_t *children = NULL;
    take_children(processes, getpid(), spared, &children);
    return children;
}

pid_t *process_descendants(const pid_t *spared) {
    AUTO_ARRAY process_t *processes = read_all();
    pid_t *descendants = NULL;
    take_children(processes, getpid(), spared, &descendants);
    for (ptrdiff_t next = 0; next < arrlen(descendants); next++) {
        take_children(processes, descendants[next], NULL, &descendants);
    }
    return descendants;
}

void process_signal_each(const pid_t *processes, int signal) {
    EACH(process, processes) {
        kill(*process, signal);
    }
}
