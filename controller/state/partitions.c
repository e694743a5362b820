#include "controller/state/partitions.h"

partition_entry_t *partition_after(const cluster_t *cluster, const partition_entry_t *previous) {
    bool reached = !previous;
    EACH(partition, cluster->partitions) {
        if (reached && !(*partition)->story.deleted) {
            return *partition;
        }
        reached |= *partition == previous;
    }
    return NULL;
}

static partition_entry_t *find_even_if_deleted(const cluster_t *cluster, const char *name) {
    EACH(partition, cluster->partitions) {
        if (text_equal((*partition)->story.current.name, name)) {
            return *partition;
        }
    }
    return NULL;
}

partition_entry_t *partition_find(const cluster_t *cluster, const char *name) {
    partition_entry_t *partition = find_even_if_deleted(cluster, name);
    return partition && !partition->story.deleted ? partition : NULL;
}

partition_entry_t *partition_find_default(const cluster_t *cluster) {
    EACH_PARTITION(partition, cluster) {
        if (partition->story.current.is_default) {
            return partition;
        }
    }
    return NULL;
}

partition_entry_t *partition_add(cluster_t *cluster, partition_story_t *story) {
    partition_entry_t *partition = NEW(partition_entry_t);
    partition->story = TAKE(*story);
    arrput(cluster->partitions, partition);
    return partition;
}

static void partition_free(partition_entry_t *partition) {
    partition_story_clear(&partition->story);
    arrfree(partition->nodes);
    amounts_free(&partition->tres);
    arrfree(partition->nodes_by_weight);
    free(partition);
}

static void announce(cluster_t *cluster, const partition_entry_t *partition) {
    topic_t topic = partition->story.deleted ? TOPIC_PARTITION_DELETED : TOPIC_PARTITION_UPDATED;
    cluster->world.save_partition(cluster->world.context, topic, &partition->story);
}

static partition_entry_t *find_or_add(cluster_t *cluster, const char *name) {
    partition_entry_t *partition = find_even_if_deleted(cluster, name);
    return partition ? partition : partition_add(cluster, &(partition_story_t){.current.name = text_copy(name)});
}

void partition_set(cluster_t *cluster, partition_t *record) {
    partition_entry_t *partition = find_or_add(cluster, record->name);
    partition_entry_t *old_default = partition_find_default(cluster);
    if (record->is_default && old_default && old_default != partition) {
        old_default->story.current.is_default = false;
        announce(cluster, old_default);
    }
    partition_clear(&partition->story.current);
    partition->story.current = TAKE(*record);
    partition->story.deleted = false;
    announce(cluster, partition);
}

void partition_delete(cluster_t *cluster, partition_entry_t *partition) {
    partition->story.deleted = true;
    announce(cluster, partition);
    if (partition_story_is_over(&partition->story)) {
        ptrdiff_t index = 0;
        while (cluster->partitions[index] != partition) {
            index++;
        }
        arrdel(cluster->partitions, index);
        partition_free(partition);
    }
}

static ptrdiff_t position_in_file(const cluster_t *cluster, const char *name) {
    EACH(filed, cluster->conf.partitions) {
        if (text_equal(filed->name, name)) {
            return filed - cluster->conf.partitions;
        }
    }
    return -1;
}

void partitions_configure(cluster_t *cluster) {
    for (ptrdiff_t index = arrlen(cluster->partitions) - 1; index >= 0; index--) {
        partition_entry_t *partition = cluster->partitions[index];
        if (!text_is_empty(partition->story.filed.name) && position_in_file(cluster, partition->story.filed.name) < 0) {
            partition_clear(&partition->story.filed);
            partition_delete(cluster, partition);
        }
    }
    partition_entry_t **ordered = NULL;
    EACH(filed, cluster->conf.partitions) {
        partition_entry_t *partition = find_or_add(cluster, filed->name);
        if (!record_equal(partition_type(), &partition->story.filed, filed)) {
            record_assign(partition_type(), &partition->story.filed, filed);
            partition_t current = partition_copy(filed);
            partition_set(cluster, &current);
        }
        arrput(ordered, partition);
    }
    EACH(partition, cluster->partitions) {
        if (text_is_empty((*partition)->story.filed.name)) {
            arrput(ordered, *partition);
        }
    }
    arrfree(cluster->partitions);
    cluster->partitions = ordered;
}

bool partition_find_nodes(const cluster_t *cluster, const partition_t *record, node_entry_t ***nodes, char **error) {
    AUTO_ARRAY node_entry_t **listed = NULL;
    AUTO_ARRAY node_spec_t *specs = NULL; // borrowed, with the features that the nodes have now
    EACH(node, cluster->nodes.all) {
        if (!(*node)->unlisted) {
            arrput(listed, *node);
            arrput(specs, (*node)->record.spec);
            arrlast(specs).features = (*node)->record.features;
        }
    }
    AUTO_ARRAY const node_spec_t **spec_pointers = NULL;
    EACH(spec, specs) {
        arrput(spec_pointers, spec);
    }
    AUTO_ARRAY size_t *members = NULL;
    bool all_known = conf_partition_members(&cluster->conf, record, spec_pointers, &members, error);
    for (ptrdiff_t index = 0; listed && index < arrlen(members); index++) {
        arrput(*nodes, listed[members[index]]);
    }
    return all_known;
}

static int compare_weights(const void *a, const void *b) {
    const node_entry_t *first = *(node_entry_t *const *)a;
    const node_entry_t *second = *(node_entry_t *const *)b;
    int order = COMPARE(first->record.weight, second->record.weight);
    return order ? order : COMPARE(first->position, second->position);
}

void partitions_gather_nodes(cluster_t *cluster) {
    EACH(node, cluster->nodes.all) {
        arrfree((*node)->partitions);
    }
    EACH_PARTITION(partition, cluster) {
        AUTO_FREE char *about_nodes_since_gone = NULL;
        arrfree(partition->nodes);
        arrfree(partition->nodes_by_weight);
        partition_find_nodes(cluster, &partition->story.current, &partition->nodes, &about_nodes_since_gone);
        partition->least_memory_mb = partition->nodes ? INT64_MAX : 0;
        EACH(node, partition->nodes) {
            partition->least_memory_mb = MIN(partition->least_memory_mb, node_memory_mb(*node));
            arrput((*node)->partitions, partition);
            arrput(partition->nodes_by_weight, *node);
        }
        array_sort(partition->nodes_by_weight, compare_weights);
    }
}

int64_t partition_over_time_minutes(const cluster_t *cluster, const char *name) {
    const partition_entry_t *partition = partition_find(cluster, name);
    return partition && partition->story.current.has_over_time_limit ? partition->story.current.over_time_limit_minutes
                                                                     : cluster->conf.settings.over_time_limit_minutes;
}

bool partition_allows(const cluster_t *cluster, const partition_t *record, int64_t uid, int64_t gid) {
    if (!record->allow_groups || uid == 0) {
        return true;
    }
    const identity_t *identity = cluster->world.identify(cluster->world.context, uid, gid);
    EACH(group, record->allow_groups) {
        if (texts_contain(identity->groups, *group)) {
            return true;
        }
    }
    return false;
}

void partitions_clear(cluster_t *cluster) {
    EACH(partition, cluster->partitions) {
        partition_free(*partition);
    }
    arrfree(cluster->partitions);
}
