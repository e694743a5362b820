#include "common/conf/keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_LETTERS_COMPARED = 64 };

const key_table_t *const conf_key_tables[] = {
    &cluster_keys,   &node_keys,   &down_node_keys, &node_set_keys,  &partition_keys,
    &front_end_keys, &cgroup_keys, &gres_keys,      &plugstack_keys, NULL,
};

const char *key_status_name(key_status_t status) {
    static const char *const names[] = {
        [KEY_HONOURED] = "honoured",
        [KEY_NOT_NEEDED] = "not needed here",
        [KEY_UNSUPPORTED] = "not supported",
    };
    return names[status];
}

const conf_key_t *key_find(const key_table_t *table, const char *name) {
    EACH_KEY(key, table) {
        if (strcasecmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

const key_table_t *key_table_with(const char *name) {
    const key_table_t *const *table = conf_key_tables;
    while (*table && !key_find(*table, name)) {
        table++;
    }
    return *table;
}

const key_table_t *key_table_of_line(const char *first_key) {
    for (const key_table_t *const *table = conf_key_tables; *table; table++) {
        if ((*table)->is_line && strcasecmp((*table)->keys->name, first_key) == 0) {
            return *table;
        }
    }
    return &cluster_keys;
}

// Levenshtein's distance, in which a letter left out costs half as much as a wrong one: names are often cut short.
static size_t typing_distance(const char *typed, const char *meant) {
    enum { OMISSION = 1, SLIP = 2 };
    size_t length = strnlen(typed, MOST_LETTERS_COMPARED);
    size_t costs[MOST_LETTERS_COMPARED + 1];
    for (size_t at = 0; at <= length; at++) {
        costs[at] = at * SLIP;
    }
    for (; *meant; meant++) {
        size_t diagonal = costs[0];
        costs[0] += OMISSION;
        for (size_t at = 1; at <= length; at++) {
            bool same = tolower((unsigned char)typed[at - 1]) == tolower((unsigned char)*meant);
            size_t cost = MIN(diagonal + (same ? 0 : SLIP), MIN(costs[at] + OMISSION, costs[at - 1] + SLIP));
            diagonal = costs[at];
            costs[at] = cost;
        }
    }
    return costs[length];
}

static const char *nearer(const char *typed, const char *a, const char *b) {
    return typing_distance(typed, b) < typing_distance(typed, a) ? b : a;
}

char *key_advice(const key_table_t *table, const char *name) {
    const key_table_t *home = table->title ? key_table_with(name) : NULL;
    if (home) {
        return text_format("it belongs in %s", home->title);
    }
    const char *nearest = table->keys->name;
    EACH_KEY(key, table) {
        nearest = nearer(name, nearest, key->name);
    }
    for (const key_table_t *const *other = conf_key_tables; table == &cluster_keys && *other; other++) {
        nearest = (*other)->is_line ? nearer(name, nearest, (*other)->keys->name) : nearest;
    }
    return text_format("did you mean %s?", nearest);
}
