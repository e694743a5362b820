// What a request comes to in one partition, once defaults and limits have had their say.
#pragma once

#include "controller/state/partitions.h"

#define DEMAND_FIELDS(F)                                                             \
    F(TEXT, partition, "Its name")                                                   \
    F(INT, min_nodes, "At least 1")                                                  \
    F(INT, max_nodes, "At least min_nodes")                                          \
    F(BOOL, spread, "A range of nodes was named: as many as can be had, not as few") \
    F(INT, tasks, "In all; 0 for tasks_per_node, or one, on each node")              \
    F(INT, tasks_per_node, "The most on one node; 0 for any number")                 \
    F(INT, cpus_per_task, "At least 1")                                              \
    F(INT, min_cpus_per_node, "At least cpus_per_task")                              \
    F(INT, memory_mb, "On each node")                                                \
    F(INT, memory_per_cpu_mb, "In place of that")                                    \
    F(BOOL, all_memory, "In place of either")                                        \
    F(BOOL, shares_memory, "Memory must be there, but is not held")                  \
    F(INT, tmp_disk_mb, "On each node")                                              \
    F(BOOL, exclusive, "Every CPU of each node")                                     \
    F(BOOL, overcommit, "Tasks need no CPUs beyond min_cpus_per_node")               \
    F(TEXT, required_nodes, "A host list")                                           \
    F(TEXT, excluded_nodes, "A host list")                                           \
    F(TEXT, licenses, "As in the request")                                           \
    F(TEXT, features, "A constraint")
RECORD_TYPE(demand, DEMAND_FIELDS);

// `partition` is NULL if the job's has gone. The result borrows its texts from the arguments.
demand_t demand_of(const cluster_t *cluster, const job_request_t *request, const partition_t *partition);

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
