// One process, as /proc shows it.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    pid_t id;
    pid_t parent;
    int64_t start_ticks; // since the boot
    int64_t user_cpu_ms; // with that of the children that it has reaped
    int64_t system_cpu_ms;
    int64_t major_faults; // likewise
    bool has_ended;       // and its parent has not asked how
} process_t;

// Zeroed if there is no such process.
process_t process_read(pid_t id);

// False once it has ended, even if another has its id now. Without `start_ticks`, only the id counts.
bool process_lives(pid_t id, int64_t start_ticks);
