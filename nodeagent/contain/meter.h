// What this process's descendants use, from /proc and from what the kernel counts when they are reaped.
#pragma once

#include "common/protocol/containment.h"

typedef struct {
    int64_t user_cpu_ms; // of those reaped too
    int64_t system_cpu_ms;
    int64_t resident_kb;     // a page that several processes have counts for each
    int64_t largest_task_kb; // of that: one child's, with its descendants
    int64_t shared_kb;       // of that: mapped files and shared memory
} reading_t;

// Takes some tens of microseconds for each process.
reading_t meter_read(void);

// The memory that the kernel could not take back by dropping files, with each page counted once. It walks page tables.
int64_t meter_held_memory_kb(void);

// Without a look at /proc. The peaks are those of the largest single process.
usage_t meter_reaped(void);
// As many pages as those reaped have faulted in. Mapped files come many pages to a fault.
int64_t meter_reaped_faults_kb(void);

// The CPU time of this process itself.
int64_t meter_own_cpu_ms(void);
