// A step's bounds in the terms of the machine: the kernel's numbers for CPUs, and device files for GPUs. The agent
// works it out, so that holders need no hwloc. It is pure.
#pragma once

#include "common/protocol/containment.h"

// A hardware thread. Those of one core, domain or socket have the same number there.
#define PROCESSOR_FIELDS(F)            \
    F(INT, id, "The kernel's")         \
    F(INT, core, "Within the machine") \
    F(INT, domain, "Its NUMA node")    \
    F(INT, socket, "Likewise")
RECORD_TYPE(processor, PROCESSOR_FIELDS);

// What the agent has found. That of a pretend node has nothing else.
#define INVENTORY_FIELDS(F)                                                                                      \
    F(BOOL, pretend, "The node's hardware is made up")                                                           \
    F(RECORDS(processor), processors, "By socket, core and thread, as the ledger counts; empty to bind nothing") \
    F(TEXTS, gpu_files, "In CUDA's order")                                                                       \
    F(RECORD(means), means, "What can be enforced")
RECORD_TYPE(inventory, INVENTORY_FIELDS);

#define ENCLOSURE_FIELDS(F)                                                        \
    F(RECORD(means), means, "Those to be used")                                    \
    F(RECORDS(processor), job_processors, "Empty to bind nothing")                 \
    F(RECORDS(processor), step_processors, "Likewise")                             \
    F(INT, job_memory_kb, "The limit; 0 for none")                                 \
    F(INT, step_memory_kb, "Likewise, and no higher")                              \
    F(BOOL, hides_gpus, "CUDA_VISIBLE_DEVICES is set even if the step has no GPU") \
    F(INTS, visible_gpus, "The step's, as CUDA will number them")                  \
    F(TEXTS, own_devices, "Their files, which must be there")                      \
    F(TEXTS, barred_devices, "Those of the node's other GPUs, if they can be barred")
RECORD_TYPE(enclosure, ENCLOSURE_FIELDS);

enclosure_t enclosure_of(const bounds_t *bounds, const inventory_t *inventory, const containment_rules_t *rules);

// At most MAX_MEMORY_MB, which is as good as no limit and still fits in bytes.
int64_t memory_part_kb(double whole_kb, int64_t percent);
