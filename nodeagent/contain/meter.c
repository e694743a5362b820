#include "nodeagent/contain/meter.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/host/file.h"
#include "common/limits.h"
#include "nodeagent/process.h"

static int64_t milliseconds(struct timeval time) {
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

usage_t meter_reaped(void) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    return (usage_t){
        .user_cpu_ms = milliseconds(reaped.ru_utime),
        .system_cpu_ms = milliseconds(reaped.ru_stime),
        .peak_memory_kb = reaped.ru_maxrss,
        .peak_task_memory_kb = reaped.ru_maxrss,
    };
}

int64_t meter_reaped_faults_kb(void) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    return reaped.ru_minflt * (getpagesize() / KIB);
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

// `key` starts with a newline, which no process's name can hold here.
static int64_t number_at(bytes_t table, const char *key) {
    const char *line = table.data ? strstr(table.data, key) : NULL;
    return line ? strtoll(line + strlen(key), NULL, 10) : 0;
}

reading_t meter_read(void) {
    AUTO_ARRAY process_t *processes = process_survey();
    usage_t reaped = meter_reaped();
    reading_t reading = {.user_cpu_ms = reaped.user_cpu_ms, .system_cpu_ms = reaped.system_cpu_ms};
    int64_t task_kb = 0;
    EACH(process, processes) {
        AUTO(bytes_free) bytes_t status = read_table(process->id, "status");
        int64_t resident_kb = number_at(status, "\nVmRSS:");
        task_kb = resident_kb + (process->parent == getpid() ? 0 : task_kb);
        reading.largest_task_kb = MAX(reading.largest_task_kb, task_kb);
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
