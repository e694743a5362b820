#include "cli/sinfo/groups.h"

#include <string.h>

#include "common/notation/hostlist.h"

typedef struct {
    const layout_t *layout;
    const sinfo_options_t *options;
    node_group_t *groups;
    struct {
        char *key; // what the columns that split show
        size_t value;
    } * positions;
} grouping_t;

static bool splits(const column_t *column, const sinfo_options_t *options) {
    return column && column->role && (column->role != SPLITS_NODES_IF_EXACT || options->exact);
}

static char *group_key(const grouping_t *grouping, node_group_t lone) {
    AUTO_ARRAY const node_row_t **nodes = NULL;
    arrput(nodes, lone.first);
    lone.nodes = nodes;
    char *key = text_copy("");
    EACH(slot, grouping->layout->slots) {
        if (splits(slot->column, grouping->options)) {
            AUTO_CELL cell = slot->column->read(&lone, slot->column);
            const char *text = cell_text(&cell);
            text_append(&key, "%zu:%s", strlen(text), text);
        }
    }
    return key;
}

// `lone` is the group that the node would be by itself.
static void add_node(grouping_t *grouping, node_group_t lone) {
    size_t position = arrlenu(grouping->groups);
    if (!grouping->options->node_view) {
        AUTO_FREE char *key = group_key(grouping, lone);
        if (shgeti(grouping->positions, key) < 0) {
            shput(grouping->positions, key, position);
        }
        position = shget(grouping->positions, key);
    }
    if (position < arrlenu(grouping->groups)) {
        arrput(grouping->groups[position].nodes, lone.first);
    } else {
        arrput(lone.nodes, lone.first);
        arrput(grouping->groups, lone);
    }
}

static void add_partition(grouping_t *grouping, node_group_t empty, const node_row_t *const *nodes) {
    size_t count_before = arrlenu(grouping->groups);
    EACH(node, nodes) {
        if (texts_contain((*node)->partitions, empty.partition->partition.name)) {
            add_node(grouping, (node_group_t){empty.partition, empty.partition_position, .first = *node});
        }
    }
    if (arrlenu(grouping->groups) == count_before && !grouping->options->node_view &&
        layout_has_role(grouping->layout, NAMES_PARTITION)) {
        arrput(grouping->groups, empty);
    }
}

static int compare_nodes(const void *first, const void *second) {
    const node_row_t *a = *(const node_row_t *const *)first;
    const node_row_t *b = *(const node_row_t *const *)second;
    return a == b ? 0 : hostlist_compare_names(a->node.spec.name, b->node.spec.name);
}

// A node comes once for each of its partitions that the group spans.
static void put_in_order(node_group_t *group) {
    array_sort(group->nodes, compare_nodes);
    size_t kept = 0;
    EACH(node, group->nodes) {
        if (!kept || group->nodes[kept - 1] != *node) {
            group->nodes[kept++] = *node;
        }
    }
    if (kept) {
        arrsetlen(group->nodes, kept);
    }
}

node_group_t *node_groups_new(const partition_row_t *const *partitions, const node_row_t **nodes,
                              const layout_t *layout, const sinfo_options_t *options) {
    array_sort(nodes, compare_nodes);
    grouping_t grouping = {.layout = layout, .options = options};
    sh_new_strdup(grouping.positions);
    EACH(partition, partitions) {
        add_partition(&grouping, (node_group_t){*partition, .partition_position = partition - partitions}, nodes);
    }
    shfree(grouping.positions);
    EACH(group, grouping.groups) {
        put_in_order(group);
    }
    return grouping.groups;
}

void node_groups_destroy(node_group_t **groups) {
    EACH(group, *groups) {
        arrfree(group->nodes);
    }
    arrfree(*groups);
}
