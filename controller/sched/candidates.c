#include "controller/sched/candidates.h"

typedef struct {
    node_entry_t *key;
    bool value; // required, else excluded
} wish_t;

static bool note_wishes(cluster_t *cluster, const char *list, bool required, wish_t **wishes, ptrdiff_t *count) {
    AUTO_ARRAY node_entry_t **nodes = NULL;
    AUTO_FREE char *error = NULL;
    bool all_known = node_table_find_list(&cluster->nodes, list, &nodes, &error);
    EACH(node, nodes) {
        hmput(*wishes, *node, required);
    }
    *count = arrlen(nodes);
    return all_known;
}

static void survey(candidates_t *candidates) {
    candidates->fewest_cpus = MAX_NODE_CPUS;
    EACH(node, candidates->nodes) {
        arrput(candidates->positions, (int32_t)(*node)->position);
        candidates->fewest_cpus = MIN(candidates->fewest_cpus, (*node)->ledger.shape.cpu_count);
        candidates->most_cpus = MAX(candidates->most_cpus, (*node)->ledger.shape.cpu_count);
    }
}

candidates_t candidates_find(cluster_t *cluster, const demand_t *demand, const partition_entry_t *partition) {
    wish_t *wishes = NULL;
    ptrdiff_t required_count = 0;
    ptrdiff_t excluded_count = 0;
    bool all_known = note_wishes(cluster, demand->required_nodes, true, &wishes, &required_count);
    note_wishes(cluster, demand->excluded_nodes, false, &wishes, &excluded_count);

    candidates_t candidates = {
        .partition = &partition->story.current,
        .needs = demand_needs(demand),
        .licenses = licenses_of(demand->licenses),
        .constraint = constraint_of(demand->features),
        .preference = constraint_of(demand->preferred_features),
    };
    arrsetcap(candidates.nodes, arrlenu(partition->nodes_by_weight));
    EACH(node, partition->nodes_by_weight) {
        const wish_t *wish = wishes ? hmgetp_null(wishes, *node) : NULL;
        bool wanted = wish ? wish->value : required_count < demand->max_nodes;
        if (!wanted ||
            (demand->features && !constraint_is_met(&candidates.constraint, (*node)->record.active_features))) {
            continue;
        }
        if (wish) {
            arrins(candidates.nodes, candidates.required_count, *node);
            candidates.required_count++;
        } else {
            arrput(candidates.nodes, *node);
        }
    }
    hmfree(wishes);
    if (!arrlen(candidates.nodes)) {
        arrfree(candidates.nodes);
    }
    survey(&candidates);
    candidates.lacks_required = !all_known || candidates.required_count < required_count;
    return candidates;
}

void candidates_clear(candidates_t *candidates) {
    arrfree(candidates->nodes);
    arrfree(candidates->positions);
    needs_free(&candidates->needs);
    amounts_free(&candidates->licenses);
    constraint_clear(&candidates->constraint);
    constraint_clear(&candidates->preference);
}
