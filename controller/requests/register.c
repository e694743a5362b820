// node.register: an agent says what it holds, and the controller makes that agree with what its jobs want there.
#include "common/limits.h"
#include "controller/requests/report.h"
#include "controller/state/lifecycle.h"
#include "controller/state/node_hardware.h"
#include "controller/state/node_service.h"
#include "controller/state/orders.h"
#include "controller/state/steps.h"

static bool is_plausible(const hardware_t *hardware) {
    const int64_t counts[] = {hardware->cpus, hardware->boards, hardware->sockets, hardware->cores_per_socket,
                              hardware->threads_per_core};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        if (counts[index] < 1 || counts[index] > MAX_NODE_CPUS) {
            return false;
        }
    }
    return hardware->memory_mb >= 1 && hardware->memory_mb <= MAX_MEMORY_MB && hardware->gpus >= 0 &&
           hardware->gpus <= MAX_NODE_DEVICES;
}

// A node that slurm.conf does not name is what its agent says that it is.
static node_entry_t *admit(cluster_t *cluster, const char *name, const registration_t *registration, char **refusal) {
    node_entry_t *node = node_table_find(&cluster->nodes, name);
    if (node && (!node->record.joined || registration->leaving)) {
        return node;
    }
    if (registration->agent.pretend || registration->leaving) {
        *refusal = text_format("%s does not name a node %s", cluster->conf.path, name);
    } else if (!is_plausible(&registration->hardware)) {
        *refusal = text_copy("the hardware that the agent found makes no sense");
    } else if (!node && arrlen(cluster->nodes.all) >= MAX_NODES) {
        *refusal = text_format("a cluster has at most %d nodes", MAX_NODES);
    }
    if (*refusal) {
        return NULL;
    }
    AUTO_RECORD(node_spec) spec = node_joined_spec(cluster, name, &registration->hardware, registration->features);
    if (!node || !record_equal(node_spec_type(), &node->record.spec, &spec)) {
        node = node_describe(cluster, &spec, true);
        cluster_layout_changed(cluster);
    }
    return node;
}

static void judge_node(cluster_t *cluster, node_entry_t *node, const registration_t *registration) {
    const settings_t *settings = &cluster->conf.settings;
    node_t *record = &node->record;
    AUTO_RECORD(node) before = node_copy(record);
    if (!registration->agent.pretend && !record_equal(agent_info_type(), &record->agent, &registration->agent)) {
        node_arrive(node); // not at a mere reconnection, which would undo an administrator's State=FUTURE
    }
    record_assign(agent_info_type(), &record->agent, &registration->agent);
    if (record->unheard && settings->return_to_service > 0) {
        record->down = record->unheard = false;
        node_tidy_reason(node);
    }
    node->found = registration->hardware;
    node_judge_hardware(cluster, node);
    if (!record_equal(node_type(), &before, record)) {
        node_announce(cluster, node);
    }
}

static bool is_listed(const step_id_t *steps, step_id_t wanted) {
    EACH(step, steps) {
        if (step_ids_equal(*step, wanted)) {
            return true;
        }
    }
    return false;
}

// Orders about a running step may have been lost.
static void repeat_orders(cluster_t *cluster, wanted_t wanted) {
    const job_t *job = job_record(wanted.job);
    if (wanted.part && (wanted.step->stopped_by || job->suspend_time_ms)) {
        order_t order = wanted.step->stopped_by ? step_stop_order(wanted.step) : run_state_order(job);
        order_tasks(cluster, wanted.step, wanted.part, order);
    } else if (wanted.own && wanted.own->number == STEP_BATCH && (job->stopped_by || job->suspend_time_ms)) {
        order_t stop = {.kind = ORDER_STOP, .cause = job->stopped_by, .has_sruns = arrlen(wanted.job->steps)};
        order_step(cluster, job, wanted.own, job->stopped_by ? stop : run_state_order(job));
    }
}

static step_id_t *wanted_steps(cluster_t *cluster, const node_entry_t *node) {
    step_id_t *wanted = NULL;
    EACH(claim, node->ledger.claims) {
        job_entry_t *job = job_table_find(&cluster->jobs, claim->job->id);
        job_table_touch(&cluster->jobs, job); // its time limit was not enforced while the node was away
        EACH(step, job_record(job)->steps) {
            if (text_equal(step->node, node_name(node))) {
                arrput(wanted, step_id_of(job_record(job), step));
            }
        }
        EACH(step, job->steps) {
            if (step_running_part(*step, node_name(node))) {
                arrput(wanted, step_id_of_tasks(*step));
            }
        }
    }
    return wanted;
}

// A step that the agent does not hold never reached it, unless the node may have forgotten: then it may have run.
static void reconcile(cluster_t *cluster, node_entry_t *node, const registration_t *registration) {
    EACH(id, registration->running) {
        if (!find_wanted_step(cluster, node, *id).job) {
            order_stray_killed(cluster, node, *id);
        }
    }
    AUTO_ARRAY step_id_t *wanted = wanted_steps(cluster, node);
    take_results(cluster, node, registration->ended);
    EACH(id, wanted) {
        wanted_t step = find_wanted_step(cluster, node, *id);
        if (!step.job) {
            continue;
        }
        const char *incarnation = step.own ? step.own->incarnation : step.part->incarnation;
        if (is_listed(registration->running, *id)) {
            repeat_orders(cluster, step);
        } else if (!text_is_empty(incarnation) && !text_equal(incarnation, registration->incarnation)) {
            wanted_step_ended(cluster, step, &(step_result_t){.stopped_by = STOP_NODE_FAILURE});
        } else if (step.own) {
            job_step_missed(cluster, step.job, step.own);
        } else {
            step_part_missed(cluster, step.job, step.step, step.part);
        }
    }
}

void handle_node_register(cluster_t *cluster, const char *name, const registration_t *registration) {
    AUTO_FREE char *refusal = NULL;
    node_entry_t *node = text_is_empty(registration->session) ? NULL : admit(cluster, name, registration, &refusal);
    if (!node) {
        order_t order = {.kind = ORDER_REFUSE, .session = registration->session, .number = 1, .text = refusal};
        cluster->world.send_order(cluster->world.context, name, &order, 0);
        return;
    }
    text_set(&node->session, registration->session);
    text_set(&node->incarnation, registration->incarnation);
    arrfree(node->strays);
    node->last_order = node->silent_s = node->pause_s = 0;
    node->order_series = MAX(cluster->now_ms, node->order_series + 1);
    node->leaving = registration->leaving;
    cluster->availability_changes++;
    order_send(cluster, node, (order_t){.kind = ORDER_WELCOME, .settings = cluster->conf.settings.node});
    if (!registration->leaving) {
        judge_node(cluster, node, registration);
    }
    reconcile(cluster, node, registration);
}
