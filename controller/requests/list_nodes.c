// node.list
#include "common/limits.h"
#include "controller/requests/call.h"
#include "controller/state/reservations.h"

static bool is_completing(cluster_t *cluster, const node_entry_t *node) {
    EACH(claim, node->ledger.claims) {
        if (!job_is_under_way(claim->job)) {
            return true;
        }
    }
    return arrlen(node->strays) > 0;
}

static gres_share_t held_of_kind(const ledger_t *ledger, const node_gres_t *kind) {
    gres_share_t held = {text_copy(kind->name), text_copy(kind->type), ledger->held_gres[kind - ledger->kinds], NULL};
    EACH(index, kind->indices) {
        if (held.count && ledger_holds_device(ledger, kind->name, *index)) {
            arrput(held.indices, *index);
        }
    }
    return held;
}

static node_row_t row_of(cluster_t *cluster, const node_entry_t *node) {
    node_row_t row = {
        .node = node_copy(&node->record),
        .responding = node_is_responding(node),
        .containment = means_copy(&node->record.agent.means),
        .completing = is_completing(cluster, node),
        .allocated_cpus = node->ledger.busy_cpus,
        .allocated_memory_mb = node->ledger.held_memory_mb,
        .load_hundredths = node->load_hundredths,
        .free_memory_mb = node->free_memory_mb,
        .last_busy_time_ms = node->last_busy_time_ms,
    };
    means_narrow(&row.containment, &cluster->conf.settings.node.containment);
    EACH(reservation, node->reservations) {
        row.reserved |= (*reservation)->active;
        row.in_maintenance |=
            (*reservation)->active && reservation_has(&(*reservation)->record, RESERVED_FOR_MAINTENANCE);
    }
    EACH(kind, node->ledger.kinds) {
        arrput(row.allocated_gres, held_of_kind(&node->ledger, kind));
    }
    EACH(partition, node->partitions) {
        arrput(row.partitions, text_copy((*partition)->story.current.name));
    }
    return row;
}

bool handle_node_list(call_t *call, const node_query_t *request, node_listing_t *reply) {
    if (!call_check_privacy(call, PRIVATE_NODES)) {
        return false;
    }
    AUTO_ARRAY node_entry_t **named = NULL;
    AUTO_FREE char *about_unknown_names = NULL;
    node_table_find_list(&call->cluster->nodes, request->nodes, &named, &about_unknown_names);
    node_entry_t **nodes = text_is_empty(request->nodes) ? call->cluster->nodes.all : named;
    AUTO(selection_destroy) selection_t *selection = selection_of_rows(node_listing_type(), request->fields);
    EACH(node, nodes) {
        arrput(reply->rows, row_of(call->cluster, *node));
        if (arrlen(reply->rows) == ROWS_PER_PAGE || node == &arrlast(nodes)) {
            arrput(call->pages, record_pack_selected(node_listing_type(), reply, selection));
            node_listing_clear(reply);
        }
    }
    return true;
}
