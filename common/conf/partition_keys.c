// The keys of a PartitionName line, which store into a partition_t.
#include <strings.h>

#include "common/conf/notes.h"
#include "common/conf/priority_keys.h"
#include "common/conf/values.h"
#include "common/protocol/partition.h"

#define PARTITION(how, member) .store = store_##how, .offset = offsetof(partition_t, member)
#define FLAG(member) HONOURED, .type = &as_flag, PARTITION(flag, member)
#define PRIORITY .type = &as_number, .most = UINT16_MAX
#define MEMORY(per, rule) HONOURED, .type = &as_megabytes, PARTITION(memory_per_##per, rule)
#define OFF_BY_DEFAULT .type = &as_flag, .preset = "NO"

enum { SHARERS_IF_UNSAID = 4 };

static bool read_state(const conf_key_t *key, conf_value_t *value, char **error) {
    partition_state_t state = PARTITION_DRAIN;
    if (strcasecmp(value->text, "DRAINED") != 0 && !partition_state_parse(value->text, &state)) {
        return fail(error, "expected UP, DOWN, DRAIN or INACTIVE");
    }
    value->number = state;
    return true;
}

static bool read_default_time(const conf_key_t *key, conf_value_t *value, char **error) {
    return strcasecmp(value->text, "NONE") == 0 || as_duration.read(key, value, error);
}

static bool read_preempt_mode(const conf_key_t *key, conf_value_t *value, char **error) {
    value->number = preempt_mode_among(value->text);
    return value->number != PREEMPT_AS_CLUSTER || strcasecmp(value->text, "CLUSTER") == 0 ||
           strcasecmp(value->text, "GANG") == 0 || fail(error, "expected OFF, CANCEL, REQUEUE or SUSPEND");
}

static const value_type_t as_preempt_mode = {read_preempt_mode, NULL};
static bool read_over_time(const conf_key_t *key, conf_value_t *value, char **error) {
    return strcasecmp(value->text, "NONE") == 0 || as_allowance.read(key, value, error);
}

static const value_type_t as_over_time = {read_over_time, NULL};
static const value_type_t as_state = {read_state, NULL};
static const value_type_t as_default_time = {read_default_time, NULL};

static void store_both_priorities(void *member, const conf_value_t *value) {
    partition_t *partition = member;
    partition->priority_tier = partition->priority_job_factor = value->number;
}

static void store_over_time(void *member, const conf_value_t *value) {
    partition_t *partition = member;
    partition->has_over_time_limit = strcasecmp(value->text, "NONE") != 0;
    partition->over_time_limit_minutes = value->number;
}

static void share(partition_t *partition, sharing_t sharing, int64_t count) {
    partition->sharing = sharing;
    partition->sharing_count = count;
}

static void store_unshared(void *member, const conf_value_t *value) {
    share(member, (sharing_t)value->number, 0);
}

static void store_shared_on_request(void *member, const conf_value_t *value) {
    share(member, SHARING_YES, value->number);
}

static void store_shared_by_force(void *member, const conf_value_t *value) {
    share(member, SHARING_FORCE, value->number);
}

#define SHARED HONOURED, .type = &as_number, .most = INT16_MAX, .bare = SHARERS_IF_UNSAID

static const conf_key_t sharings[] = {
    {"NO", HONOURED, .store = store_unshared, .bare = SHARING_NO},
    {"EXCLUSIVE", HONOURED, .store = store_unshared, .bare = SHARING_EXCLUSIVE},
    {"YES", SHARED, .store = store_shared_on_request},
    {"FORCE", SHARED, .store = store_shared_by_force},
};
static const key_table_t sharing_words = KEY_TABLE(NULL, sharings);

static void store_qos(void *member, const conf_value_t *value) {
    partition_t *partition = member;
    free(partition->qos);
    partition->qos = strcasecmp(value->text, "N/A") == 0 ? NULL : text_lower(value->text);
}

static const conf_key_t rows[] = {
    {"PartitionName", HONOURED},
    {"AllocNodes", UNSUPPORTED("jobs may be submitted from any host"), .preset = "ALL"},
    {"AllowAccounts", HONOURED, PARTITION(names_or_all, allow_accounts), .preset = "ALL"},
    {"AllowGroups", HONOURED, PARTITION(names_or_all, allow_groups)},
    {"AllowQos", HONOURED, PARTITION(names_or_all, allow_qos), .preset = "ALL"},
    {"Alternate", HONOURED, PARTITION(text, alternate)},
    {"CpuBind", NO_BINDING},
    {"Default", FLAG(is_default)},
    {"DefaultTime", HONOURED, .type = &as_default_time, PARTITION(number, default_time_minutes)},
    {"DefCpuPerGPU", HONOURED, .type = &as_number, .most = UINT16_MAX, PARTITION(number, default_cpus_per_gpu)},
    {"DefMemPerCPU", MEMORY(cpu, default_memory), .yields_to = "DefMemPerNode"},
    {"DefMemPerGPU", HONOURED, .type = &as_megabytes, PARTITION(number, default_memory_per_gpu_mb)},
    {"DefMemPerNode", MEMORY(node, default_memory)},
    {"DenyAccounts", HONOURED, PARTITION(names, deny_accounts)},
    {"DenyQos", HONOURED, PARTITION(names, deny_qos)},
    {"DisableRootJobs", FLAG(disable_root_jobs)},
    {"ExclusiveTopo", NO_TOPOLOGY, OFF_BY_DEFAULT},
    {"ExclusiveUser", UNSUPPORTED("different users' jobs may share a node"), OFF_BY_DEFAULT},
    {"GraceTime", HONOURED, .type = &as_number, PARTITION(number, grace_time_s)},
    {"Hidden", FLAG(hidden)},
    {"LLN", FLAG(least_loaded)},
    {"MaxCPUsPerNode", HONOURED, .type = &as_allowance, PARTITION(limit, max_cpus_per_node)},
    {"MaxCPUsPerSocket", UNSUPPORTED("the partition's jobs may fill a socket"), .type = &as_allowance,
     .preset = "UNLIMITED"},
    {"MaxMemPerCPU", MEMORY(cpu, max_memory), .yields_to = "MaxMemPerNode"},
    {"MaxMemPerNode", MEMORY(node, max_memory)},
    {"MaxNodes", HONOURED, .type = &as_limit, PARTITION(limit, max_nodes)},
    {"MaxTime", HONOURED, .type = &as_time_limit, PARTITION(limit, max_time_minutes)},
    {"MinNodes", HONOURED, .type = &as_number, PARTITION(number, min_nodes)},
    {"Nodes", HONOURED, .type = &as_host_list, PARTITION(text, nodes)},
    {"OverSubscribe", .words = &sharing_words},
    {"OverTimeLimit", HONOURED, .type = &as_over_time, .most = UINT16_MAX, .store = store_over_time},
    {"PowerDownOnIdle", NO_POWER_SAVING, OFF_BY_DEFAULT},
    {"PreemptMode", HONOURED, .type = &as_preempt_mode, PARTITION(choice, preempt_mode)},
    {"Priority", HONOURED, .note = "it sets PriorityTier and PriorityJobFactor", PRIORITY,
     .store = store_both_priorities},
    {"PriorityJobFactor", HONOURED, PRIORITY, PARTITION(number, priority_job_factor), .preset = "1",
     .yields_to = "Priority"},
    {"PriorityTier", HONOURED, PRIORITY, PARTITION(number, priority_tier), .preset = "1", .yields_to = "Priority"},
    {"QOS", HONOURED, .store = store_qos},
    {"ReqResv", FLAG(needs_reservation)},
    {"ResumeTimeout", NO_POWER_SAVING, .type = &as_number},
    {"RootOnly", FLAG(root_only)},
    {"SelectTypeParameters", UNSUPPORTED("the cluster's SelectTypeParameters hold in every partition")},
    {"Shared", .words = &sharing_words, .yields_to = "OverSubscribe"},
    {"State", HONOURED, .type = &as_state, PARTITION(choice, state)},
    {"SuspendTime", NO_POWER_SAVING, .preset = "INFINITE"},
    {"SuspendTimeout", NO_POWER_SAVING, .type = &as_number},
    {"Topology", NO_TOPOLOGY},
    {"TRESBillingWeights", HONOURED, .type = &as_weights, PARTITION(text, billing_weights)},
};
const key_table_t partition_keys = LINE_TABLE("a PartitionName line", rows);
