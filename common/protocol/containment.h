// What a step may use of a node, how the node holds it to that, and what it has used.
#pragma once

#include "common/record/record.h"

// Of one node, in the ledger's numbers.
#define HOLDING_FIELDS(F)                      \
    F(INTS, cpus, "Counted from 0")            \
    F(INT, memory_mb, "The limit; 0 for none") \
    F(INTS, gpus, "Counted from 0")
RECORD_TYPE(holding, HOLDING_FIELDS);

#define BOUNDS_FIELDS(F)                                                                   \
    F(RECORD(holding), job, "What all of the job's steps on the node share")               \
    F(RECORD(holding), step, "Within the job's")                                           \
    F(INT, node_cpus, "How many the ledger counts on the node")                            \
    F(BOOL, cpus_are_cores, "It counts one for each core, whatever the core's threads")    \
    F(INT, node_gpus, "How many the node hands out")                                       \
    F(TEXTS, gpu_files, "The node's, by index, if gres.conf names them")                   \
    F(INT, tasks, "The step's on this node; 0 for a script, which is bound to all it has") \
    F(INT, cpus_per_task, "0 counts as 1")                                                 \
    F(INT, gpus_per_task, "Each task is shown this many of the step's GPUs; 0 for all")    \
    F(TEXT, gpu_bind, "--gpu-bind, which beats that")                                      \
    F(TEXT, cpu_bind, "--cpu-bind")
RECORD_TYPE(bounds, BOUNDS_FIELDS);

// One measure over a step's tasks, each with its descendants.
#define TASK_SPREAD_FIELDS(F)    \
    F(INT, total, "Of them all") \
    F(INT, most, "Of one")       \
    F(INT, most_rank, "Which")   \
    F(INT, least, "Of one")      \
    F(INT, least_rank, "Which")
RECORD_TYPE(task_spread, TASK_SPREAD_FIELDS);

#define USAGE_FIELDS(F)                                                                            \
    F(INT, user_cpu_ms, "Of all its processes")                                                    \
    F(INT, system_cpu_ms, "Likewise")                                                              \
    F(INT, peak_memory_kb, "The most that its processes on one node had resident together")        \
    F(INT, tasks, "How many are in the spreads")                                                   \
    F(RECORD(task_spread), cpu_ms, "User and system time")                                         \
    F(RECORD(task_spread), resident_kb, "At each one's peak")                                      \
    F(RECORD(task_spread), virtual_kb, "Likewise")                                                 \
    F(RECORD(task_spread), major_faults, "Page faults that had to read")                           \
    F(RECORD(task_spread), read_bytes, "By read and its kin, from files, pipes and sockets alike") \
    F(RECORD(task_spread), written_bytes, "Likewise")
RECORD_TYPE(usage, USAGE_FIELDS);

// Adds one node's or step's: times are summed, and the higher peaks are kept.
void usage_add(usage_t *total, const usage_t *part);

// From cgroup.conf and TaskPlugin.
#define CONTAINMENT_RULES_FIELDS(F)                                                                           \
    F(BOOL, unbound, "TaskPlugin=task/none: jobs run on any core")                                            \
    F(BOOL, loose_cores, "ConstrainCores=no: jobs are bound, but get no cpuset")                              \
    F(BOOL, loose_devices, "ConstrainDevices=no")                                                             \
    F(BOOL, loose_memory, "ConstrainRAMSpace=no")                                                             \
    F(BOOL, loose_swap, "ConstrainSwapSpace=no")                                                              \
    F(BOOL, limit_default_memory, "ConstrainRAMSpace=yes: a job that named no memory is held to the default") \
    F(INT, memory_percent, "AllowedRAMSpace: the limit, as a part of what was asked for; 0 counts as 100")    \
    F(INT, swap_percent, "AllowedSwapSpace, likewise; 0 for none")                                            \
    F(INT, least_memory_mb, "MinRAMSpace: no limit is lower")
RECORD_TYPE(containment_rules, CONTAINMENT_RULES_FIELDS);

// What a node can enforce. Whatever it cannot falls to a subreaper, CPU affinity and sampled memory.
#define MEANS_FIELDS(F)                                                           \
    F(BOOL, affinity, "Processes are bound to their cores")                       \
    F(TEXT, cgroup, "The folder that holds job_ID/step_ID; empty if it has none") \
    F(BOOL, cpuset, "A process cannot leave its cores")                           \
    F(BOOL, memory, "The kernel keeps the memory limit")                          \
    F(BOOL, loose_memory, "Nothing keeps it, as the site wishes")                 \
    F(BOOL, devices, "A process cannot open GPUs that are not its own")
RECORD_TYPE(means, MEANS_FIELDS);

// Takes away those that the site does not want used.
void means_narrow(means_t *means, const containment_rules_t *rules);
