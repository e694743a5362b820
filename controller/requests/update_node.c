// node.update and node.delete
#include <string.h>
#include <strings.h>

#include "common/limits.h"
#include "controller/requests/call.h"
#include "controller/state/node_service.h"

static const char *const changeable[] = {"features", "active_features", "weight", "comment", "extra"};

static bool find_nodes(call_t *call, const char *list, node_entry_t ***nodes) {
    AUTO_FREE char *error = NULL;
    if (strcasecmp(text_or(list, ""), "ALL") == 0) {
        EACH(node, call->cluster->nodes.all) {
            arrput(*nodes, *node);
        }
    } else if (!node_table_find_list(&call->cluster->nodes, list, nodes, &error)) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_NODE, "%s", error);
    }
    return *nodes || refuse(call->problem, PROBLEM_INVALID_NODE);
}

static void assign_fields(node_t *record, const node_update_t *update) {
    for (size_t row = 0; row < COUNT_OF(changeable); row++) {
        if (texts_contain(update->fields, changeable[row])) {
            field_assign(record_find_field(node_type(), changeable[row], strlen(changeable[row])), record,
                         &update->values);
        }
    }
    if (texts_contain(update->fields, "features") && !texts_contain(update->fields, "active_features")) {
        texts_free(&record->active_features);
        record->active_features = texts_copy(record->features);
    }
}

static bool check_node(call_t *call, const node_entry_t *node, const node_update_t *update) {
    const node_t *record = &node->record;
    bool in_service = !record->down && !record->drain;
    if ((update->change == NODE_RESUME && in_service) || (update->change == NODE_UNDRAIN && !record->drain)) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_NODE_STATE, "node %s is not %s", node_name(node),
                                update->change == NODE_RESUME ? "down or drained" : "drained");
    }
    AUTO_RECORD(node) changed = node_copy(record);
    assign_fields(&changed, update);
    EACH(feature, changed.active_features) {
        if (!texts_contain(changed.features, *feature)) {
            return refuse_with_hint(call->problem, PROBLEM_ACTIVE_FEATURES, "node %s does not have %s", node_name(node),
                                    *feature);
        }
    }
    return true;
}

static void change_state(cluster_t *cluster, node_entry_t *node, node_change_t change) {
    node_t *record = &node->record;
    if (change == NODE_SET_DOWN) {
        node_set_down(cluster, node);
    } else if (change == NODE_SET_FUTURE) {
        node_set_future(cluster, node);
    } else if (change == NODE_RESUME || change == NODE_SET_IDLE) {
        node->silent_s = node->session ? node->silent_s : 0; // it gets another SlurmdTimeout to show itself
        record->down = record->unheard = record->future = false;
    }
    if (change != NODE_KEEP_STATE && change != NODE_SET_DOWN) {
        record->drain = change == NODE_DRAIN || change == NODE_FAIL;
        record->failing = change == NODE_FAIL;
        record->short_of_hardware = record->short_of_spool = false;
    }
}

// As in Slurm, the nodes that can be changed are, even if the request is refused for another.
bool handle_node_update(call_t *call, const node_update_t *request, nothing_t *reply) {
    const node_t *values = &request->values;
    if (node_change_needs_reason(request->change) && text_is_empty(values->reason)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_NODE_STATE, "taking a node out needs a reason");
    }
    if (strlen(text_or(values->reason, "")) > MAX_NAME_BYTES || strlen(text_or(values->comment, "")) > MAX_NAME_BYTES ||
        strlen(text_or(values->extra, "")) > MAX_NAME_BYTES) {
        return refuse_with_detail(call->problem, PROBLEM_TOO_LONG, "a reason or comment holds at most %d bytes",
                                  MAX_NAME_BYTES);
    }
    AUTO_ARRAY node_entry_t **nodes = NULL;
    if (!find_nodes(call, request->nodes, &nodes)) {
        return false;
    }
    EACH(node, nodes) {
        if (!check_node(call, *node, request)) {
            continue;
        }
        assign_fields(&(*node)->record, request);
        if (!text_is_empty(values->reason)) {
            node_set_reason(call->cluster, *node, (node_reason_t){values->reason, call->sender->uid});
        }
        change_state(call->cluster, *node, request->change);
        if (request->change != NODE_KEEP_STATE) {
            node_tidy_reason(*node);
        }
        node_announce(call->cluster, *node);
    }
    if (texts_contain(request->fields, "features") || texts_contain(request->fields, "active_features") ||
        texts_contain(request->fields, "weight")) {
        cluster_layout_changed(call->cluster);
    }
    return !problem_is_set(call->problem);
}

bool handle_node_delete(call_t *call, const node_deletion_t *request, nothing_t *reply) {
    AUTO_ARRAY node_entry_t **nodes = NULL;
    if (!find_nodes(call, request->nodes, &nodes)) {
        return false;
    }
    EACH(node, nodes) {
        if (!(*node)->record.joined) {
            return refuse_with_detail(call->problem, PROBLEM_INVALID_NODE, "slurm.conf names %s: remove it there",
                                      node_name(*node));
        }
        if (arrlen((*node)->ledger.claims)) {
            return refuse_with_detail(call->problem, PROBLEM_NODES_BUSY, "jobs are running on %s", node_name(*node));
        }
    }
    EACH(node, nodes) {
        node_delete(call->cluster, *node);
    }
    cluster_layout_changed(call->cluster);
    return true;
}
