// /proc/PID/task/TID/children is not exact, and not in every kernel, so the tree is pieced together from every
// process's parent where it must be whole.
#include "nodeagent/process.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "common/limits.h"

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

static void add_listed_children(pid_t parent, pid_t **children) {
    AUTO_FREE char *folder = text_format("/proc/%d/task", parent);
    AUTO_TEXTS char **threads = file_list_folder(folder);
    EACH(thread, threads) {
        AUTO_FREE char *path = text_format("%s/%s/children", folder, *thread);
        AUTO_FREE char *error = NULL;
        AUTO(bytes_free) bytes_t list = {0};
        AUTO_TEXTS char **ids = file_read(path, MAX_FRAME_BYTES, &list, &error) ? text_split(list.data, " ") : NULL;
        EACH(id, ids) {
            arrput(*children, strtol(*id, NULL, 10));
        }
    }
}

process_t *process_survey(void) {
    AUTO_ARRAY process_t *all = access("/proc/thread-self/children", R_OK) == 0 ? NULL : read_all();
    AUTO_ARRAY pid_t *unvisited = NULL;
    process_t *descendants = NULL;
    for (pid_t parent = getpid();; arrput(descendants, process_read(parent))) {
        if (all) {
            take_children(all, parent, NULL, &unvisited);
        } else {
            add_listed_children(parent, &unvisited);
        }
        if (arrlen(unvisited) == 0) {
            return descendants;
        }
        parent = arrpop(unvisited);
    }
}

void process_signal_each(const pid_t *processes, int signal) {
    EACH(process, processes) {
        kill(*process, signal);
    }
}
