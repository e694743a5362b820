#include "controller/state/orders.h"

#include <signal.h>

#include "controller/state/bounds.h"
#include "controller/state/file_pattern.h"
#include "controller/state/job_variables.h"

static void send_numbered(cluster_t *cluster, node_entry_t *node, order_t *order, int64_t family_id) {
    AUTO_ARRAY step_id_t *taken_results = TAKE(node->taken_results);
    if (node->session) {
        order->forget = taken_results;
        order->session = node->session;
        order->number = ++node->last_order;
        order->series = node->order_series;
        cluster->world.send_order(cluster->world.context, node_name(node), order, family_id);
    }
}

void order_send(cluster_t *cluster, node_entry_t *node, order_t order) {
    send_numbered(cluster, node, &order, 0);
}

void order_forgetting(cluster_t *cluster, node_entry_t *node, step_id_t step) {
    if (!node->taken_results) {
        arrput(cluster->nodes.reporters, node);
    }
    arrput(node->taken_results, step);
}

void orders_flush(cluster_t *cluster) {
    EACH(node, cluster->nodes.reporters) {
        if ((*node)->taken_results) {
            order_send(cluster, *node, (order_t){.kind = ORDER_FORGET});
        }
    }
    arrfree(cluster->nodes.reporters);
}

step_id_t step_id_of(const job_t *job, const own_step_t *step) {
    return (step_id_t){.job_id = job->id, .attempt = job->restarts, .number = step->number};
}

void order_step(cluster_t *cluster, const job_t *job, const own_step_t *step, order_t order) {
    order.step = step_id_of(job, step);
    order_send(cluster, node_table_find(&cluster->nodes, step->node), order);
}

void order_batch_step(cluster_t *cluster, const job_t *job, order_t order) {
    const own_step_t *step = job_find_step(job, STEP_BATCH, NULL);
    if (step) {
        order_step(cluster, job, step, order);
    }
}

void order_launch(cluster_t *cluster, const job_t *job, const own_step_t *step, char ***common) {
    const settings_t *settings = &cluster->conf.settings;
    *common = *common ? *common : job_common_variables(job, settings);
    AUTO_RECORD(launch)
    launch = {
        .uid = job->uid,
        .gid = job->gid,
        .user = text_copy(job->user),
        .work_dir = text_copy(job->request.work_dir),
        .variables = job_variables(*common, job, step, settings),
    };
    if (step->number == STEP_BATCH) {
        launch.bounds = job_bounds(cluster, job, node_table_find(&cluster->nodes, step->node));
        launch.arguments = texts_copy(job->request.arguments);
        launch.input_path = job_input_path(job);
        launch.output_path = job_output_path(job);
        launch.error_path = job_error_path(job);
        launch.append = job_appends_output(cluster, job);
    }
    order_t order = {.kind = ORDER_LAUNCH, .step = step_id_of(job, step), .launch = launch};
    send_numbered(cluster, node_table_find(&cluster->nodes, step->node), &order,
                  step->number == STEP_BATCH ? job_family_id(job) : 0);
}

static bool is_meant(const step_part_t *part, const step_part_t *only) {
    return !part->share.released && (!only || part == only);
}

void order_tasks(cluster_t *cluster, const step_t *step, const step_part_t *part, order_t order) {
    order.step = step_id_of_tasks(step);
    EACH(each, step->parts) {
        if (is_meant(each, part)) {
            order_send(cluster, node_table_find(&cluster->nodes, each->share.node), order);
        }
    }
}

void order_tasks_launched(cluster_t *cluster, const job_t *job, const step_t *step, const step_part_t *part) {
    AUTO_TEXTS char **common = step_variables(job, step, &cluster->conf.settings);
    EACH(each, step->parts) {
        if (!is_meant(each, part)) {
            continue;
        }
        node_entry_t *node = node_table_find(&cluster->nodes, each->share.node);
        AUTO_TEXTS char **variables = step_part_variables(common, job, step, each, &cluster->conf.settings);
        AUTO_RECORD(bounds) bounds = step_bounds(cluster, job, step, each, node);
        launch_t launch = {
            .uid = job->uid,
            .gid = job->gid,
            .user = job->user,
            .work_dir = step->request.work_dir,
            .variables = variables,
            .bounds = bounds,
            .tasks = {.ranks = each->ranks,
                      .node_count = arrlen(step->parts),
                      .srun_host = step->lease.host,
                      .node_index = each - step->parts},
        };
        order_send(cluster, node, (order_t){.kind = ORDER_LAUNCH, .step = step_id_of_tasks(step), .launch = launch});
    }
}

void order_job_processes(cluster_t *cluster, const job_entry_t *job, order_t order) {
    bool is_signal = order.kind == ORDER_SIGNAL;
    if (!is_signal || order.target != SIGNAL_STEPS) {
        order_batch_step(cluster, job_record(job), order);
    }
    if (!is_signal || order.target != SIGNAL_BATCH) {
        order.target = SIGNAL_ALL;
        EACH(step, job->steps) {
            order_tasks(cluster, *step, NULL, order);
        }
    }
}

void order_stray_killed(cluster_t *cluster, node_entry_t *node, step_id_t step) {
    if (node->session) {
        arrput(node->strays, step);
        cluster->availability_changes++;
        order_send(cluster, node,
                   (order_t){.kind = ORDER_STOP, .step = step, .cause = STOP_NODE_FAILURE, .at_once = true});
    }
}

order_t run_state_order(const job_t *job) {
    return (order_t){
        .kind = ORDER_SIGNAL, .signal = job->state == JOB_SUSPENDED ? SIGSTOP : SIGCONT, .target = SIGNAL_ALL};
}

order_t step_stop_order(const step_t *step) {
    return (order_t){.kind = ORDER_STOP, .cause = step->stopped_by, .abandoned = !step->lease.held};
}

bool job_appends_output(const cluster_t *cluster, const job_t *job) {
    return job->request.append ? job->request.append == PREFER_YES : cluster->conf.settings.job_file_append;
}
