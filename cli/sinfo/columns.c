#include "cli/sinfo/columns.h"

#include "cli/sinfo/groups.h"
#include "cli/sinfo/node_cells.h"
#include "cli/sinfo/partition_cells.h"

// A member's path in C is its path in messages.
#define MEMBER(reader, path) .read = reader, #path, offsetof(node_row_t, path)
#define TEXT(path, if_empty) MEMBER(group_read_text, path), if_empty, .role = SPLITS_NODES
#define TEXTS(path) MEMBER(group_read_texts, path), NONE, .role = SPLITS_NODES
#define AMOUNT(reader, path) MEMBER(reader, path), .role = SPLITS_NODES_IF_EXACT
#define HARDWARE(name) AMOUNT(group_read_least, node.spec.hardware.name)
#define STATE(reader) reader, .sort_key = group_rank_state, .role = SPLITS_NODES
#define HOSTS group_read_node_list, .sort_key = group_rank_first_host
#define PARTITION(reader) reader, .role = SPLITS_PARTITIONS
#define PARTITION_NUMBER(name) PARTITION(group_read_partition_number), .offset = offsetof(partition_t, name)
#define ALWAYS(text) column_read_constant, .otherwise = text

#define NONE "(null)"
#define REASON_USER_NEEDS "node.reason node.reason_user node.reason_uid"

static const column_t columns[] = {
    // The partition
    {'P', "Partition", "PARTITION", .read = group_read_starred_partition_name, .sort_key = group_read_partition_name,
     .role = NAMES_PARTITION},
    {'R', "PartitionName", "PARTITION", .read = group_read_partition_name, .role = NAMES_PARTITION},
    {'#', NULL, NULL, .read = group_read_partition_position},
    {'a', "Available", "AVAIL", PARTITION(group_read_availability)},
    {'l', "Time", "TIMELIMIT", PARTITION(group_read_time_limit)},
    {'L', "DefaultTime", "DEFAULTTIME", PARTITION(group_read_default_time)},
    {'s', "Size", "JOB_SIZE", PARTITION(group_read_job_size)},
    {'r', "Root", "ROOT", PARTITION(group_read_root_only)},
    {'g', "Groups", "GROUPS", PARTITION(group_read_allowed_groups)},
    {'h', "OverSubscribe Share", "OVERSUBSCRIBE", PARTITION(group_read_sharing)},
    {'p', "PriorityTier Priority", "PRIO_TIER", PARTITION_NUMBER(priority_tier)},
    {'I', "PriorityJobFactor", "PRIO_JOB_FACTOR", PARTITION_NUMBER(priority_job_factor)},
    {'M', "PreemptMode", "PREEMPT_MODE", PARTITION(group_read_preempt_mode)},
    {'B', "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", PARTITION_NUMBER(max_cpus_per_node), .otherwise = "UNLIMITED"},

    // Sums over the nodes
    {'N', "NodeList", "NODELIST", HOSTS},
    {'D', "Nodes", "NODES", .read = group_read_node_count},
    {'A', "NodeAI", "NODES(A/I)", .read = group_read_busy_and_idle_nodes},
    {'F', "NodeAIOT", "NODES(A/I/O/T)", .read = group_read_nodes_by_use},
    {'C', "CPUsState", "CPUS(A/I/O/T)", .read = group_read_cpus_by_use},

    // What the nodes have in common. Nothing dials a node, so its name stands for its address.
    {'n', "NodeHost", "HOSTNAMES", HOSTS, .role = SPLITS_NODES},
    {'o', "NodeAddr", "NODE_ADDR", HOSTS, .role = SPLITS_NODES},
    {'T', "StateLong", "STATE", STATE(group_read_state)},
    {'t', "StateCompact", "STATE", STATE(group_read_compact_state)},
    {0, "StateComplete", "STATECOMPLETE", STATE(group_read_complete_state)},
    {'E', "Reason", "REASON", TEXT(node.reason, "none")},
    {'H', "TimeStamp", "TIMESTAMP", .read = group_read_reason_time, "node.reason_time_ms", .role = SPLITS_NODES},
    {'u', "User", "USER", .read = group_read_reason_user, REASON_USER_NEEDS, .role = SPLITS_NODES},
    {'U', "UserLong", "USER", .read = group_read_reason_user_and_uid, REASON_USER_NEEDS, .role = SPLITS_NODES},
    {'f', "Features", "AVAIL_FEATURES", TEXTS(node.features)},
    {'b', "features_act", "ACTIVE_FEATURES", TEXTS(node.active_features)},
    {'G', "Gres", "GRES", TEXT(node.spec.gres, NONE)},
    {0, "GresUsed", "GRES_USED", MEMBER(group_read_gres_used, allocated_gres), NONE, .role = SPLITS_NODES},
    {0, "Comment", "COMMENT", TEXT(node.comment, NONE)},
    {0, "Extra", "EXTRA", TEXT(node.extra, NONE)},
    {'v', "Version", "VERSION", TEXT(node.agent.version, "N/A")},
    {0, "AllocMem", "ALLOCMEM", MEMBER(group_read_least, allocated_memory_mb), .role = SPLITS_NODES},

    // Amounts in which they may differ
    {'c', "CPUs", "CPUS", HARDWARE(cpus)},
    {'X', "Sockets", "SOCKETS", HARDWARE(sockets)},
    {'Y', "Cores", "CORES", HARDWARE(cores_per_socket)},
    {'Z', "Threads", "THREADS", HARDWARE(threads_per_core)},
    {'z', "SocketCoreThread", "S:C:T", AMOUNT(group_read_topology, node.spec.hardware)},
    {'m', "Memory", "MEMORY", HARDWARE(memory_mb)},
    {'d', "Disk", "TMP_DISK", HARDWARE(tmp_disk_mb)},
    {'w', "Weight", "WEIGHT", AMOUNT(group_read_least, node.weight)},
    {'e', "FreeMem", "FREE_MEM", AMOUNT(group_read_free_memory, free_memory_mb)},
    {'O', "CPUsLoad", "CPU_LOAD", AMOUNT(group_read_load, load_hundredths)},

    // What Jitney lacks: these show what Slurm shows where it is not in use
    {'S', "AllocNodes", "ALLOCNODES", ALWAYS("all")},
    {'V', "Cluster", "CLUSTER", ALWAYS("N/A")},
    {0, "Port", "PORT", ALWAYS("0")},
};

const column_set_t sinfo_columns = {
    .columns = columns,
    .count = COUNT_OF(columns),
    .unknown_letter = "Invalid node format specification: ",
    .unknown_name = "sinfo: error: Invalid job format specification: ",
    .all_capital_suffix = " ",
};
