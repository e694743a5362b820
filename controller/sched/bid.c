#include "controller/sched/bid.h"

#include "common/notation/hostlist.h"

static int compare_with_portion(const void *node, const void *portion) {
    return hostlist_compare_names(node_name(node), node_name(((const portion_t *)portion)->node));
}

bool portions_include(const portion_t *portions, const node_entry_t *node) {
    return portions && bsearch(node, portions, arrlenu(portions), sizeof *portions, compare_with_portion);
}

char *portions_node_list(const portion_t *portions) {
    AUTO_ARRAY node_entry_t **nodes = NULL;
    EACH(portion, portions) {
        arrput(nodes, portion->node);
    }
    return nodes_fold(nodes);
}
