#include "common/host/process_stat.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/limits.h"

// Of /proc/PID/stat, counted from 1. The children's faults come one after a process's own, and their times two.
enum { PARENT_FIELD = 4, MAJOR_FAULTS_FIELD = 12, USER_TIME_FIELD = 14, SYSTEM_TIME_FIELD = 15, START_FIELD = 22 };

// `after_name` is the bracket that ends field 2.
static int64_t stat_field(const char *after_name, int number) {
    const char *at = after_name;
    for (int field = 2; at && field < number; field++) {
        at = strchr(at + 1, ' ');
    }
    return at ? strtoll(at, NULL, 10) : 0;
}

static int64_t cpu_ms(const char *after_name, int number) {
    return (stat_field(after_name, number) + stat_field(after_name, number + 2)) * 1000 / sysconf(_SC_CLK_TCK);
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
    return (process_t){id,
                       stat_field(after_name, PARENT_FIELD),
                       stat_field(after_name, START_FIELD),
                       cpu_ms(after_name, USER_TIME_FIELD),
                       cpu_ms(after_name, SYSTEM_TIME_FIELD),
                       stat_field(after_name, MAJOR_FAULTS_FIELD) + stat_field(after_name, MAJOR_FAULTS_FIELD + 1),
                       text_starts_with(after_name, ") Z")};
}

// Where /proc hides other users' processes, the id alone must do.
bool process_lives(pid_t id, int64_t start_ticks) {
    process_t process = process_read(id);
    if (!process.id) {
        return kill(id, 0) == 0 || errno != ESRCH;
    }
    return !process.has_ended && (!start_ticks || process.start_ticks == start_ticks);
}
