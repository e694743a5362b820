// What this process's descendants use, from /proc and from what the kernel counts when they are reaped.
#pragma once

#include <sys/types.h>

#include "common/protocol/containment.h"

typedef enum {
    USE_CPU_MS,
    USE_RESIDENT_KB,
    USE_VIRTUAL_KB,
    USE_MAJOR_FAULTS,
    USE_READ_BYTES,
    USE_WRITTEN_BYTES,
    USE_KINDS
} use_kind_t;

typedef struct {
    int64_t of[USE_KINDS];
} use_t;

// Of the children that have been reaped, with those that they reaped.
typedef struct {
    int64_t user_cpu_us;
    int64_t system_cpu_us;
    int64_t peak_memory_kb; // of the largest single process
    int64_t faulted_kb;     // mapped files come many pages to a fault
} reaped_t;

// A child with its descendants, living or reaped.
typedef struct {
    pid_t child;
    use_t use;
} branch_t;

typedef struct {
    int64_t user_cpu_ms; // of those reaped too
    int64_t system_cpu_ms;
    int64_t resident_kb; // a page that several processes have counts for each
    int64_t shared_kb;   // of that: mapped files and shared memory
    branch_t *branches;
} reading_t;

// Takes some tens of microseconds for each process.
reading_t meter_read(const reaped_t *reaped);
void reading_clear(reading_t *reading);

// Reaps a child that has ended, and returns its status. Fills in `use`, unless that is NULL.
int meter_reap(pid_t child, reaped_t *reaped, use_t *use);

// The memory that the kernel could not take back by dropping files, with each page counted once. It walks page tables.
int64_t meter_held_memory_kb(void);

// The CPU time of this process itself.
int64_t meter_own_cpu_ms(void);
