// node.report
#include "controller/requests/report.h"

#include "common/protocol/pause.h"
#include "controller/requests/node_faults.h"
#include "controller/state/lifecycle.h"
#include "controller/state/orders.h"
#include "controller/state/steps.h"

wanted_t find_wanted_step(cluster_t *cluster, const node_entry_t *node, step_id_t id) {
    wanted_t wanted = {.job = job_table_find(&cluster->jobs, id.job_id)};
    if (wanted.job && job_record(wanted.job)->restarts == id.attempt) {
        wanted.own = job_find_step(job_record(wanted.job), id.number, node_name(node));
        wanted.step = steps_find(wanted.job, id.number);
        wanted.part = wanted.step ? step_running_part(wanted.step, node_name(node)) : NULL;
    }
    return wanted.own || wanted.part ? wanted : (wanted_t){0};
}

void wanted_step_ended(cluster_t *cluster, wanted_t wanted, const step_result_t *result) {
    if (wanted.own) {
        job_step_ended(cluster, wanted.job, wanted.own, result);
    } else {
        step_part_ended(cluster, wanted.job, wanted.step, wanted.part, result);
    }
}

static void forget_stray(cluster_t *cluster, node_entry_t *node, step_id_t id) {
    for (ptrdiff_t index = arrlen(node->strays) - 1; index >= 0; index--) {
        if (step_ids_equal(node->strays[index], id)) {
            arrdelswap(node->strays, index);
            cluster->availability_changes++;
        }
    }
}

void take_results(cluster_t *cluster, node_entry_t *node, const step_result_t *results) {
    EACH(result, results) {
        wanted_t wanted = find_wanted_step(cluster, node, result->step);
        node_faults_review(cluster, node, wanted.job, result);
        if (wanted.job) {
            wanted_step_ended(cluster, wanted, result);
        } else {
            forget_stray(cluster, node, result->step);
        }
        order_forgetting(cluster, node, result->step);
    }
}

static int64_t pause_of_node_s(const cluster_t *cluster, const node_entry_t *node) {
    enum { PAUSES_IN_A_TIMEOUT = 10 };
    int64_t timeout_s = cluster->conf.settings.node_timeout_s;
    return pause_of_peer_s(node->position, arrlen(cluster->nodes.all),
                           timeout_s ? timeout_s / PAUSES_IN_A_TIMEOUT : LONGEST_PAUSE_S);
}

void handle_node_report(cluster_t *cluster, const char *name, const report_t *report) {
    node_entry_t *node = node_table_find(&cluster->nodes, name);
    if (!node || !node->session || !text_equal(node->session, report->session)) {
        order_t order = {.kind = ORDER_REGISTER, .session = report->session};
        cluster->world.send_order(cluster->world.context, name, &order, 0);
        return;
    }
    bool was_responding = node_is_responding(node);
    node->silent_s = 0;
    node->leaving |= report->leaving;
    cluster->availability_changes += node_is_responding(node) != was_responding;
    take_results(cluster, node, report->ended);
    if (!report->periodic) {
        return;
    }
    node->load_hundredths = report->load_hundredths;
    node->free_memory_mb = report->free_memory_mb;
    node->pause_s = pause_of_node_s(cluster, node);
    order_send(cluster, node,
               (order_t){.kind = ORDER_FORGET, .pause_s = MAX(node->pause_s, 1)}); // 0 would leave the last in force
    if (!report->spool_is_full) {
        node_faults_spool_has_room(cluster, node);
    }
}
