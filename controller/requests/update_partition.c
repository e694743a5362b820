// partition.create, partition.update and partition.delete
#include <string.h>
#include <strings.h>

#include "common/conf/names.h"
#include "controller/requests/call.h"

// Nodes+= and Nodes-= turn whatever the partition names into a plain list.
static bool adjust_nodes(cluster_t *cluster, partition_t *record, char *list, bool add, char **error) {
    AUTO_ARRAY node_entry_t **now = NULL;
    AUTO_ARRAY node_entry_t **named = NULL;
    AUTO_ARRAY node_entry_t **result = NULL;
    AUTO_FREE char *about_nodes_since_gone = NULL;
    partition_find_nodes(cluster, record, &now, &about_nodes_since_gone);
    if (!partition_find_nodes(cluster, &(partition_t){.name = record->name, .nodes = list}, &named, error)) {
        return false;
    }
    ptrdiff_t next_now = 0;
    ptrdiff_t next_named = 0;
    EACH(node, cluster->nodes.all) { // both lists are in the cluster's order
        bool was_in = next_now < arrlen(now) && now[next_now] == *node;
        bool is_named = next_named < arrlen(named) && named[next_named] == *node;
        next_now += was_in;
        next_named += is_named;
        if (is_named ? add : was_in) {
            arrput(result, *node);
        }
    }
    free(record->nodes);
    record->nodes = nodes_fold(result);
    return true;
}

static bool apply_setting(call_t *call, partition_t *record, const setting_t *setting) {
    const char *key = text_or(setting->key, "");
    AUTO_FREE char *error = NULL;
    AUTO_ARRAY node_entry_t **nodes = NULL;
    if (strcasecmp(key, "Nodes+") == 0 || strcasecmp(key, "Nodes-") == 0) {
        return adjust_nodes(call->cluster, record, setting->value, key[strlen("Nodes")] == '+', &error) ||
               refuse_with_hint(call->problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    if (!conf_set_partition_key(record, key, text_or(setting->value, ""), &error)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_VALUE, "%s", error);
    }
    return strcasecmp(key, "Nodes") != 0 || partition_find_nodes(call->cluster, record, &nodes, &error) ||
           refuse_with_hint(call->problem, PROBLEM_INVALID_NODE, "%s", error);
}

// Takes what `record` holds if it succeeds.
static bool apply_settings(call_t *call, partition_t *record, const partition_change_t *change) {
    EACH(setting, change->settings) {
        if (!apply_setting(call, record, setting)) {
            return false;
        }
    }
    partition_set(call->cluster, record);
    cluster_layout_changed(call->cluster);
    return true;
}

bool handle_partition_create(call_t *call, const partition_change_t *request, nothing_t *reply) {
    const char *name = text_or(request->name, "");
    AUTO_FREE char *error = NULL;
    if (!name_check(name, &error) || strcasecmp(name, "DEFAULT") == 0) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_PARTITION, "%s",
                                text_or(error, "DEFAULT is not a name"));
    }
    if (partition_find(call->cluster, name)) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_PARTITION, "there is already a partition %s", name);
    }
    AUTO_RECORD(partition) record = conf_new_partition(name);
    record.min_nodes = 1; // as in Slurm, though a line in slurm.conf leaves it 0
    record.disable_root_jobs = call->cluster->conf.settings.disable_root_jobs;
    return apply_settings(call, &record, request);
}

bool handle_partition_update(call_t *call, const partition_change_t *request, nothing_t *reply) {
    const partition_entry_t *partition = partition_find(call->cluster, request->name);
    if (!partition) {
        return refuse(call->problem, PROBLEM_INVALID_PARTITION);
    }
    AUTO_RECORD(partition) record = partition_copy(&partition->story.current);
    return apply_settings(call, &record, request);
}

bool handle_partition_delete(call_t *call, const partition_change_t *request, nothing_t *reply) {
    partition_entry_t *partition = partition_find(call->cluster, request->name);
    if (!partition) {
        return refuse(call->problem, PROBLEM_INVALID_PARTITION);
    }
    EACH_JOB(job, &call->cluster->jobs) {
        job_t record = job_glance(job);
        AUTO_TEXTS char **names = text_split(text_or(record.partition, record.request.partition), ",");
        if (job->phase <= PHASE_ACTIVE && texts_contain(names, request->name)) {
            return refuse(call->problem, PROBLEM_PARTITION_IN_USE);
        }
    }
    partition_delete(call->cluster, partition);
    cluster_layout_changed(call->cluster);
    return true;
}
