// What a request comes to in one partition, once defaults and limits have had their say.
#pragma once

#include "controller/sched/needs.h"
#include "controller/state/partitions.h"

#define DEMAND_FIELDS(F)                                                                \
    F(TEXT, partition, "Its name")                                                      \
    F(INT, time_limit_minutes, "There; -1 for no limit")                                \
    F(INT, min_nodes, "At least 1")                                                     \
    F(INT, max_nodes, "At least min_nodes")                                             \
    F(BOOL, spread, "As many nodes as can be had, not as few")                          \
    F(BOOL, even, "Tasks are dealt out over the nodes, which are else filled in order") \
    F(BOOL, contiguous, "The nodes must be neighbours")                                 \
    F(BOOL, least_loaded, "Nodes with more free CPUs go first")                         \
    F(INT, tasks, "In all; 0 for tasks_per_node, or one, on each node")                 \
    F(INT, tasks_per_node, "The most on one node; 0 for any number")                    \
    F(INT, tasks_per_socket, "Likewise")                                                \
    F(INT, tasks_per_core, "Likewise")                                                  \
    F(INT, tasks_per_gpu, "Tasks come in groups of this many, each with a GPU; or 0")   \
    F(INT, cpus_per_task, "At least 1")                                                 \
    F(INT, cpus_per_gpu, "At least; or 0")                                              \
    F(INT, min_cpus_per_node, "At least cpus_per_task")                                 \
    F(INT, threads_per_core, "A node must have as many, and no more are used; or 0")    \
    F(INT, min_sockets, "Of a node")                                                    \
    F(INT, min_cores_per_socket, "Likewise")                                            \
    F(INT, memory_mb, "On each node")                                                   \
    F(INT, memory_per_cpu_mb, "In place of that")                                       \
    F(INT, memory_per_gpu_mb, "Likewise")                                               \
    F(BOOL, all_memory, "Likewise; memory_mb is then the least that this can come to")  \
    F(INT, max_memory_mb, "The most that it may have on one node; or 0")                \
    F(BOOL, shares_memory, "Memory must be there, but is not held")                     \
    F(INT, tmp_disk_mb, "On each node")                                                 \
    F(BOOL, exclusive, "Every CPU of each node")                                        \
    F(BOOL, sharing, "Its CPUs may have other holders that share too")                  \
    F(INT, most_holders, "And how many in all")                                         \
    F(BOOL, overcommit, "Tasks need no CPUs beyond min_cpus_per_node")                  \
    F(TEXT, gres_per_node, "As in the request; demand_needs reads these")               \
    F(TEXT, gres_per_socket, "Likewise")                                                \
    F(TEXT, gres_per_task, "Likewise")                                                  \
    F(TEXT, gres_per_job, "Likewise")                                                   \
    F(TEXT, required_nodes, "A host list")                                              \
    F(TEXT, excluded_nodes, "A host list")                                              \
    F(TEXT, licenses, "As in the request")                                              \
    F(TEXT, features, "A constraint")                                                   \
    F(TEXT, preferred_features, "Another, which is dropped when it cannot be met")
RECORD_TYPE(demand, DEMAND_FIELDS);

// DefaultTime, else MaxTime, else UNLIMITED.
int64_t partition_usual_minutes(const partition_t *partition);

// `partition` is NULL if the job's has gone. The result borrows its texts from the arguments.
demand_t demand_of(const cluster_t *cluster, const job_request_t *request, const partition_t *partition);

// The generic resources to place. A count for the whole job is left only where the demand's counts of nodes and tasks
// do not already see to it, and one for each task is for each group under tasks_per_gpu.
need_t *demand_needs(const demand_t *demand);

// The least that it takes, for a job that has not been placed.
int64_t demand_task_count(const demand_t *demand);
int64_t demand_cpu_count(const demand_t *demand);
int64_t demand_memory_mb(const demand_t *demand);
// All of that, with generic resources and licenses, as common/protocol/tres.h lists it.
amount_t *demand_tres(const demand_t *demand);

// A rule of a partition that keeps a request from starting there for as long as it stands.
typedef enum { WITHIN_LIMITS, LIMIT_NODES, LIMIT_TIME, LIMIT_MEMORY } limit_t;
limit_t demand_check_limits(const cluster_t *cluster, const job_request_t *request, const partition_t *partition);

// The request's partitions that exist, as a growing array.
partition_entry_t **partitions_of_request(const cluster_t *cluster, const job_request_t *request);
