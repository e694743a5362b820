#include "controller/state/node_service.h"

#include "common/conf/node_gres.h"
#include "controller/state/lifecycle.h"
#include "controller/state/orders.h"

void node_announce(cluster_t *cluster, node_entry_t *node) {
    cluster->world.save_node(cluster->world.context, TOPIC_NODE_UPDATED, &node->record);
    cluster->availability_changes++;
}

void node_set_reason(cluster_t *cluster, node_entry_t *node, node_reason_t reason) {
    node_t *record = &node->record;
    text_set(&record->reason, reason.text);
    text_set(&record->reason_user, cluster->world.identify(cluster->world.context, reason.uid, 0)->user);
    record->reason_uid = reason.uid;
    record->reason_time_ms = cluster->now_ms;
}

static void give_reason_if_none(cluster_t *cluster, node_entry_t *node, const char *text) {
    if (text_is_empty(node->record.reason)) {
        node_set_reason(cluster, node, (node_reason_t){text, 0});
    }
}

void node_tidy_reason(node_entry_t *node) {
    node_t *record = &node->record;
    record->failing &= record->drain;
    record->short_of_spool &= record->drain;
    if (!record->down && !record->drain) {
        text_set(&record->reason, NULL);
        text_set(&record->reason_user, NULL);
        record->reason_uid = record->reason_time_ms = 0;
    }
}

void node_drain_for(cluster_t *cluster, node_entry_t *node, const char *reason) {
    node->record.drain = true;
    give_reason_if_none(cluster, node, reason);
}

void node_set_down(cluster_t *cluster, node_entry_t *node) {
    node->record.down = true;
    node->record.future = node->record.unheard = false;
    AUTO_ARRAY int64_t *holders = ledger_holders(&node->ledger);
    EACH(id, holders) {
        job_lose_node(cluster, job_table_find(&cluster->jobs, *id), node);
    }
}

void node_set_future(cluster_t *cluster, node_entry_t *node) {
    node_set_down(cluster, node);
    node->record.future = true;
}

void node_arrive(node_entry_t *node) {
    node->record.down &= !node->record.future;
    node->record.future = false;
}

static bool same_texts(char *const *a, char *const *b) {
    AUTO_FREE char *joined_a = texts_join(a, ",");
    AUTO_FREE char *joined_b = texts_join(b, ",");
    return text_equal(joined_a, joined_b);
}

static void apply_spec(cluster_t *cluster, node_entry_t *node, const node_spec_t *spec) {
    node_t *record = &node->record;
    if (!same_texts(record->spec.features, spec->features)) {
        texts_free(&record->features);
        texts_free(&record->active_features);
        record->features = texts_copy(spec->features);
        record->active_features = texts_copy(spec->features);
    }
    if (record->spec.weight != spec->weight) {
        record->weight = spec->weight;
    }
    if (!spec->starts_future && record->spec.starts_future) {
        node_arrive(node);
    }
    if (spec->starts_drained && !record->spec.starts_drained) {
        node_drain_for(cluster, node, text_or(spec->reason, "Set in slurm.conf"));
    }
    if (spec->starts_down && !record->spec.starts_down) {
        give_reason_if_none(cluster, node, text_or(spec->reason, "Set in slurm.conf"));
        node_set_down(cluster, node);
    }
    record->drain &= spec->starts_drained || !record->spec.starts_drained;
    record->down &= spec->starts_down || !record->spec.starts_down || record->future;
    if (spec->starts_future && !record->spec.starts_future) {
        node_set_future(cluster, node);
    }
    node_tidy_reason(node);
    record_assign(node_spec_type(), &record->spec, spec);
}

static void size_ledger(const cluster_t *cluster, node_entry_t *node) {
    ledger_describe(&node->ledger, &node->record.spec, cluster->conf.settings.grain);
}

node_entry_t *node_describe(cluster_t *cluster, const node_spec_t *spec, bool joined) {
    node_entry_t *node = node_table_find(&cluster->nodes, spec->name);
    if (!node) {
        node = node_table_add(&cluster->nodes, &(node_t){.spec.name = text_copy(spec->name)}, cluster->now_ms);
    }
    node->unlisted = false;
    if (node->record.joined != joined || !record_equal(node_spec_type(), &node->record.spec, spec)) {
        node->record.joined = joined;
        apply_spec(cluster, node, spec);
        node_announce(cluster, node);
    }
    size_ledger(cluster, node);
    return node;
}

void node_delete(cluster_t *cluster, node_entry_t *node) {
    cluster->world.save_node(cluster->world.context, TOPIC_NODE_DELETED, &node->record);
    node_table_remove(&cluster->nodes, node);
}

static bool delete_idle_unlisted(cluster_t *cluster) {
    ptrdiff_t before = arrlen(cluster->nodes.all);
    for (ptrdiff_t index = before - 1; index >= 0; index--) {
        node_entry_t *node = cluster->nodes.all[index];
        if (node->unlisted && arrlen(node->ledger.claims) == 0) {
            node_delete(cluster, node);
        }
    }
    return arrlen(cluster->nodes.all) < before;
}

node_spec_t node_joined_spec(const cluster_t *cluster, const char *name, const hardware_t *hardware, char **features) {
    const node_spec_t *usual = &cluster->conf.node_defaults;
    node_spec_t spec = {
        .name = text_copy(name),
        .hardware = *hardware,
        .reserved_memory_mb = MIN(usual->reserved_memory_mb, hardware->memory_mb / 2),
        .weight = MAX(usual->weight, 1),
        .features = texts_copy(features ? features : usual->features),
    };
    node_gres_give_gpus(&spec, hardware->gpus);
    return spec;
}

static void follow_defaults(cluster_t *cluster, const node_entry_t *node) {
    const node_spec_t *before = &node->record.spec;
    AUTO_RECORD(node_spec) spec = node_joined_spec(cluster, before->name, &before->hardware, before->features);
    node_describe(cluster, &spec, true);
}

void nodes_configure(cluster_t *cluster) {
    EACH(node, cluster->nodes.all) {
        (*node)->unlisted = true;
    }
    node_entry_t **ordered = NULL;
    EACH(spec, cluster->conf.nodes) {
        arrput(ordered, node_describe(cluster, spec, false));
    }
    EACH(node, cluster->nodes.all) {
        if ((*node)->unlisted) {
            if ((*node)->record.joined) {
                follow_defaults(cluster, *node);
            }
            size_ledger(cluster, *node);
            arrput(ordered, *node);
        }
        order_send(cluster, *node, (order_t){.kind = ORDER_CONFIGURE, .settings = cluster->conf.settings.node});
    }
    arrfree(cluster->nodes.all);
    cluster->nodes.all = ordered;
    delete_idle_unlisted(cluster);
}

void nodes_count_second(cluster_t *cluster) {
    int64_t timeout_s = cluster->conf.settings.node_timeout_s;
    EACH(place, cluster->nodes.all) {
        node_entry_t *node = *place;
        cluster->availability_changes += ++node->silent_s == node->pause_s + NOT_RESPONDING_AFTER_S;
        bool is_overdue = node->silent_s > node->pause_s + 2 * REPORT_INTERVAL_S; // however short the timeout
        if (timeout_s && node->silent_s > timeout_s && is_overdue && !node->record.down) {
            text_set(&node->session, NULL); // so that it must say what it holds before it is trusted again
            give_reason_if_none(cluster, node, "Not responding");
            node_set_down(cluster, node);
            node->record.unheard = true;
            node_announce(cluster, node);
        }
    }
    if (delete_idle_unlisted(cluster)) {
        cluster_layout_changed(cluster);
    }
}
