// Partitions are changed with the keys of slurm.conf, whose values the controller judges.
#include <strings.h>

#include "cli/scontrol/change.h"

static const keyword_t name_key = {"PartitionName", 3};
static const keyword_t nodes_key = {"Nodes", 1};

// Here only to complete what is cut short.
static const keyword_t other_keys[] = {
    {"MaxTime", 4},
    {"DefaultTime", 8},
    {"MaxCPUsPerNode", 4},
    {"MaxNodes", 4},
    {"MinNodes", 2},
    {"Default", 7},
    {"DisableRootJobs", 1},
    {"ExclusiveUser", 1},
    {"Hidden", 1},
    {"LLN", 1},
    {"RootOnly", 3},
    {"ReqResv", 3},
    {"OverSubscribe", 5},
    {"OverTimeLimit", 5},
    {"Shared", 2},
    {"PreemptMode", 3},
    {"Priority", 3},
    {"PriorityTier", 9},
    {"PriorityJobFactor", 9},
    {"State", 2},
    {"AllowGroups", 6},
    {"AllowAccounts", 6},
    {"AllowQos", 6},
    {"DenyAccounts", 5},
    {"DenyQos", 5},
    {"AllocNodes", 6},
    {"Alternate", 3},
    {"GraceTime", 5},
    {"DefMemPerCPU", 10},
    {"DefMemPerNode", 10},
    {"MaxMemPerCPU", 10},
    {"MaxMemPerNode", 10},
    {"QoS", 3},
    {"JobDefaults", 4},
    {"TRESBillingWeights", 1},
    {"CpuBind", 7},
};

// JobDefaults=DefCpuPerGPU=2,DefMemPerGPU=1000 replaces both.
static bool add_job_defaults(partition_change_t *change, const char *list) {
    AUTO_FREE char *whole = text_format("DefCpuPerGPU=0,DefMemPerGPU=0,%s", text_or(list, ""));
    AUTO_TEXTS char **items = text_split(whole, ",");
    AUTO_ASSIGNMENTS *defaults = assignments_parse(items);
    EACH(each, defaults) {
        if (strcasecmp(each->key, "DefCpuPerGPU") != 0 && strcasecmp(each->key, "DefMemPerGPU") != 0) {
            return reject_unknown_key(each);
        }
        arrput(change->settings, ((setting_t){text_copy(each->key), text_copy(each->value)}));
    }
    return true;
}

static bool add_setting(partition_change_t *change, const assignment_t *assignment) {
    bool is_nodes = keyword_matches(nodes_key, assignment->key);
    const keyword_t *key = is_nodes ? &nodes_key : FIND_KEYWORD(other_keys, assignment->key);
    if (!key) {
        return reject_unknown_key(assignment);
    }
    if (assignment->sign && !is_nodes) {
        return reject_sign(assignment);
    }
    if (text_equal(key->name, "JobDefaults")) {
        return add_job_defaults(change, assignment->value);
    }
    setting_t setting = {text_format("%s%.1s", key->name, &assignment->sign), text_copy(assignment->value)};
    arrput(change->settings, setting);
    return true;
}

static bool read_change(const assignment_t *assignments, partition_change_t *change) {
    EACH(assignment, assignments) {
        if (!assignment->value) {
            return reject_input(assignment);
        }
        if (keyword_matches(name_key, assignment->key)) {
            text_set(&change->name, assignment->value);
        } else if (!add_setting(change, assignment)) {
            return false;
        }
    }
    return true;
}

static bool send_change(session_t *session, const verb_t *verb, const partition_change_t *change, const char *lead) {
    AUTO_RECORD(problem) problem = {0};
    return client_call(session->client, verb, change, NULL, &problem) || reject_problem(session, lead, &problem);
}

bool update_partition(session_t *session, const assignment_t *assignments) {
    AUTO_RECORD(partition_change) change = {0};
    if (!read_change(assignments, &change)) {
        return false;
    }
    if (arrlen(change.settings) == 0) {
        return reject(ERROR_LEAD "No changes specified");
    }
    return send_change(session, &verb_partition_update, &change, "slurm_update error: ");
}

bool create_partition(session_t *session, const assignment_t *assignments) {
    AUTO_RECORD(partition_change) change = {0};
    return read_change(assignments, &change) &&
           send_change(session, &verb_partition_create, &change, "Error creating the partition: ");
}

bool delete_partition(session_t *session, const assignment_t *assignments) {
    AUTO_FREE char *lead = text_format("delete_partition %s: ", assignments->word);
    return send_change(session, &verb_partition_delete, &(partition_change_t){.name = (char *)assignments->value},
                       lead);
}
