#include "nodeagent/contain/meter.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"
#include "nodeagent/process.h"

static int64_t milliseconds(struct timeval time) {
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static int64_t microseconds(struct timeval time) {
    return time.tv_sec * 1000 * 1000 + time.tv_usec;
}

int64_t meter_own_cpu_ms(void) {
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    return milliseconds(own.ru_utime) + milliseconds(own.ru_stime);
}

// Empty if the process has gone, or may not be looked into.
static bytes_t read_table(pid_t process, const char *file) {
    AUTO_FREE char *path = text_format("/proc/%d/%s", process, file);
    AUTO_FREE char *error = NULL;
    bytes_t table = {0};
    file_read(path, MIB, &table, &error);
    return table;
}

// In a table that holds the process's name, `key` starts with a newline, which no name can hold there.
static int64_t number_at(bytes_t table, const char *key) {
    const char *line = table.data ? strstr(table.data, key) : NULL;
    return line ? strtoll(line + strlen(key), NULL, 10) : 0;
}

// With that of the children that it has reaped. Returns how many bytes it took to learn that.
static int64_t add_traffic(pid_t process, int64_t sign, use_t *use) {
    AUTO(bytes_free) bytes_t table = read_table(process, "io");
    use->of[USE_READ_BYTES] += sign * number_at(table, "rchar:");
    use->of[USE_WRITTEN_BYTES] += sign * number_at(table, "wchar:");
    return (int64_t)table.size;
}

// Only root may read the traffic of a process that has ended, but reaping adds it to one's own.
int meter_reap(pid_t child, reaped_t *reaped, use_t *use) {
    int status = 0;
    struct rusage used = {0};
    int64_t own_bytes = use ? add_traffic(getpid(), -1, use) : 0;
    wait4(child, &status, __WALL, &used);
    reaped->user_cpu_us += microseconds(used.ru_utime);
    reaped->system_cpu_us += microseconds(used.ru_stime);
    reaped->peak_memory_kb = MAX(reaped->peak_memory_kb, used.ru_maxrss);
    reaped->faulted_kb += used.ru_minflt * (getpagesize() / KIB);
    if (use) {
        add_traffic(getpid(), 1, use);
        use->of[USE_READ_BYTES] -= own_bytes;
        use->of[USE_CPU_MS] = milliseconds(used.ru_utime) + milliseconds(used.ru_stime);
        use->of[USE_RESIDENT_KB] = used.ru_maxrss;
        use->of[USE_MAJOR_FAULTS] = used.ru_majflt;
    }
    return status;
}

void reading_clear(reading_t *reading) {
    arrfree(reading->branches);
}

reading_t meter_read(const reaped_t *reaped) {
    AUTO_ARRAY process_t *processes = process_survey();
    reading_t reading = {.user_cpu_ms = reaped->user_cpu_us / 1000, .system_cpu_ms = reaped->system_cpu_us / 1000};
    EACH(process, processes) {
        AUTO(bytes_free) bytes_t status = read_table(process->id, "status");
        int64_t resident_kb = number_at(status, "\nVmRSS:");
        if (!reading.branches || process->parent == getpid()) {
            arrput(reading.branches, ((branch_t){.child = process->id}));
        }
        use_t *use = &arrlast(reading.branches).use;
        use->of[USE_CPU_MS] += process->user_cpu_ms + process->system_cpu_ms;
        use->of[USE_RESIDENT_KB] += resident_kb;
        use->of[USE_VIRTUAL_KB] += number_at(status, "\nVmSize:");
        use->of[USE_MAJOR_FAULTS] += process->major_faults;
        add_traffic(process->id, 1, use);
        reading.resident_kb += resident_kb;
        reading.shared_kb += resident_kb - number_at(status, "\nRssAnon:");
        reading.user_cpu_ms += process->user_cpu_ms;
        reading.system_cpu_ms += process->system_cpu_ms;
    }
    return reading;
}

// The shares need Linux 5.3 and the right to trace the process, which a container's root may lack.
static int64_t held_by(pid_t process) {
    AUTO(bytes_free) bytes_t shares = read_table(process, "smaps_rollup");
    int64_t held_kb = number_at(shares, "\nPss_Anon:") + number_at(shares, "\nPss_Shmem:");
    if (held_kb) {
        return held_kb;
    }
    AUTO(bytes_free) bytes_t status = read_table(process, "status");
    return number_at(status, "\nRssAnon:");
}

int64_t meter_held_memory_kb(void) {
    AUTO_ARRAY process_t *processes = process_survey();
    int64_t held_kb = 0;
    EACH(process, processes) {
        held_kb += held_by(process->id);
    }
    return held_kb;
}
