// Partitions, and the bodies of partition.* requests.
#pragma once

#include "common/protocol/settings.h"

#define PARTITION_STATES(E)                                         \
    E(PARTITION_UP, "UP")                                           \
    E(PARTITION_DOWN, "DOWN")         /* takes jobs, starts none */ \
    E(PARTITION_DRAIN, "DRAIN")       /* starts jobs, takes none */ \
    E(PARTITION_INACTIVE, "INACTIVE") /* neither */
ENUMERATION(partition_state, PARTITION_STATES);

#define SHARINGS(E) \
    E(SHARING_NO, "NO") E(SHARING_EXCLUSIVE, "EXCLUSIVE") E(SHARING_YES, "YES") E(SHARING_FORCE, "FORCE")
ENUMERATION(sharing, SHARINGS);

// The public record, and the body of partition.* events. A limit of 0 is no limit.
#define PARTITION_FIELDS(F)                                                         \
    F(TEXT, name, "PartitionName")                                                  \
    F(TEXT, nodes, "Nodes, as written: ALL, or host lists and names of node sets")  \
    F(BOOL, is_default, "Default")                                                  \
    F(ENUM(partition_state), state, "State")                                        \
    F(BOOL, hidden, "Hidden")                                                       \
    F(BOOL, root_only, "RootOnly")                                                  \
    F(BOOL, disable_root_jobs, "DisableRootJobs")                                   \
    F(INT, max_time_minutes, "MaxTime")                                             \
    F(INT, default_time_minutes, "DefaultTime; 0 if unset, -1 for no limit")        \
    F(BOOL, has_over_time_limit, "It has its own, in place of the cluster's")       \
    F(INT, over_time_limit_minutes, "OverTimeLimit; -1 for no limit")               \
    F(TEXT, alternate, "Alternate: it gets the new jobs while this one takes none") \
    F(INT, min_nodes, "MinNodes")                                                   \
    F(INT, max_nodes, "MaxNodes")                                                   \
    F(INT, max_cpus_per_node, "MaxCPUsPerNode")                                     \
    F(RECORD(memory_rule), default_memory, "DefMemPerCPU or DefMemPerNode")         \
    F(RECORD(memory_rule), max_memory, "MaxMemPerCPU or MaxMemPerNode")             \
    F(INT, default_cpus_per_gpu, "DefCpuPerGPU")                                    \
    F(INT, default_memory_per_gpu_mb, "DefMemPerGPU")                               \
    F(BOOL, least_loaded, "LLN")                                                    \
    F(INT, priority_tier, "PriorityTier")                                           \
    F(INT, priority_job_factor, "PriorityJobFactor")                                \
    F(TEXT, qos, "QOS: its limits hold for the partition's jobs")                   \
    F(TEXT, billing_weights, "TRESBillingWeights")                                  \
    F(ENUM(sharing), sharing, "OverSubscribe")                                      \
    F(INT, sharing_count, "The count after YES or FORCE")                           \
    F(ENUM(preempt_mode), preempt_mode, "PreemptMode")                              \
    F(INT, grace_time_s, "GraceTime")                                               \
    F(BOOL, needs_reservation, "ReqResv")                                           \
    F(TEXTS, allow_groups, "AllowGroups; all if empty")                             \
    F(TEXTS, allow_accounts, "AllowAccounts; all if empty")                         \
    F(TEXTS, deny_accounts, "DenyAccounts")                                         \
    F(TEXTS, allow_qos, "AllowQos; all if empty")                                   \
    F(TEXTS, deny_qos, "DenyQos")
RECORD_TYPE(partition, PARTITION_FIELDS);

#define PARTITION_ROW_FIELDS(F)                                         \
    F(RECORD(partition), partition, "As it now stands")                 \
    F(TEXT, node_list, "Its nodes, as a host list")                     \
    F(INT, node_count, "In all")                                        \
    F(INT, cpu_count, "In all")                                         \
    F(INT, billing, "What all of it comes to under TRESBillingWeights") \
    F(INT, memory_mb, "In all")                                         \
    F(RECORDS(amount), gres, "In all")                                  \
    F(TEXT, preempt_mode, "With the cluster's filled in")               \
    F(BOOL, visible, "Not hidden from the sender, by Hidden or AllowGroups")
RECORD_TYPE(partition_row, PARTITION_ROW_FIELDS);

#define PARTITION_LISTING_FIELDS(F) F(RECORDS(partition_row), rows, "In the order of slurm.conf")
RECORD_TYPE(partition_listing, PARTITION_LISTING_FIELDS);

// For partition.create, partition.update and partition.delete.
#define PARTITION_CHANGE_FIELDS(F) \
    F(TEXT, name, "Which")         \
    F(RECORDS(setting), settings, "As on a PartitionName line")
RECORD_TYPE(partition_change, PARTITION_CHANGE_FIELDS);
