#include "common/conf/members.h"

#include <string.h>
#include <strings.h>

#include "common/notation/hostlist.h"

typedef struct {
    char *key; // a node's own name
    size_t value;
} position_t;

typedef struct {
    const node_spec_t *const *nodes;
    bool *chosen;          // one for each node
    position_t *positions; // by name; made when first needed
    char *problem;         // the first
} choice_t;

static void choose_by_feature(choice_t *choice, const char *feature) {
    for (size_t at = 0; at < arrlenu(choice->nodes); at++) {
        choice->chosen[at] |= texts_contain(choice->nodes[at]->features, feature);
    }
}

static bool choose_by_name(choice_t *choice, const char *name) {
    if (!choice->positions) {
        for (size_t at = 0; at < arrlenu(choice->nodes); at++) {
            shput(choice->positions, choice->nodes[at]->name, at);
        }
    }
    const position_t *position = shgetp_null(choice->positions, name);
    if (position) {
        choice->chosen[position->value] = true;
    }
    return position;
}

static const node_set_t *find_set(const node_set_t *sets, const char *name) {
    EACH(set, sets) {
        if (text_equal(set->name, name)) {
            return set;
        }
    }
    return NULL;
}

static void choose_list(choice_t *choice, const char *list, const node_set_t *sets);

static void choose_item(choice_t *choice, const char *item, const node_set_t *sets) {
    if (strcasecmp(item, "ALL") == 0) {
        memset(choice->chosen, true, arrlenu(choice->nodes));
        return;
    }
    if (text_starts_with(item, "feature{") && item[strlen(item) - 1] == '}') {
        AUTO_FREE char *feature = text_copy_part(item + strlen("feature{"), strlen(item) - strlen("feature{}"));
        choose_by_feature(choice, feature);
        return;
    }
    if (choose_by_name(choice, item)) {
        return;
    }
    const node_set_t *set = find_set(sets, item);
    if (set) {
        choose_list(choice, set->nodes, NULL);
        choose_by_feature(choice, set->feature);
    } else if (!choice->problem) {
        choice->problem = text_format("no node%s is named %s", sets ? " or NodeSet" : "", item);
    }
}

static void choose_list(choice_t *choice, const char *list, const node_set_t *sets) {
    AUTO_TEXTS char **items = NULL;
    hostlist_expand(list, &items, &choice->problem);
    EACH(item, items) {
        choose_item(choice, *item, sets);
    }
}

static bool find_members(const char *list, const node_set_t *sets, const node_spec_t *const *nodes, size_t **members,
                         char **error) {
    AUTO_FREE bool *chosen = memory_allocate(arrlenu(nodes) + 1);
    choice_t choice = {.nodes = nodes, .chosen = chosen};
    choose_list(&choice, list, sets);
    shfree(choice.positions);
    for (size_t at = 0; at < arrlenu(nodes); at++) {
        if (chosen[at]) {
            arrput(*members, at);
        }
    }
    AUTO_FREE char *problem = choice.problem;
    return !problem || fail(error, "%s", problem);
}

bool conf_partition_members(const conf_t *conf, const partition_t *partition, const node_spec_t *const *nodes,
                            size_t **members, char **error) {
    return find_members(partition->nodes, conf->node_sets, nodes, members, error);
}

bool members_in_file(const conf_t *conf, const char *list, size_t **members, char **error) {
    AUTO_ARRAY const node_spec_t **nodes = NULL;
    EACH(node, conf->nodes) {
        arrput(nodes, node);
    }
    return find_members(list, conf->node_sets, nodes, members, error);
}

void members_check(const conf_t *conf, const pair_t *list, findings_t *findings) {
    AUTO_ARRAY size_t *members = NULL;
    AUTO_FREE char *error = NULL;
    // After another mistake, nodes may be missing for that reason alone.
    if (list && findings->mistake_count == 0 && !members_in_file(conf, list->value, &members, &error)) {
        findings_add_mistake(findings, list->place, "%s: %s", list->key, error);
    }
}
