#include "nodeagent/agent.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bus/service.h"
#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/host/pid_file.h"
#include "common/host/program.h"
#include "common/host/random.h"
#include "common/protocol/verbs.h"
#include "nodeagent/contain/cgroup.h"
#include "nodeagent/contain/device_filter.h"
#include "nodeagent/examinations.h"
#include "nodeagent/hardware.h"
#include "nodeagent/health.h"
#include "nodeagent/holders.h"
#include "nodeagent/machine.h"
#include "nodeagent/roster.h"
#include "nodeagent/spool.h"

// For --stop-jobs.
enum {
    SHUTDOWN_LOOK_MS = 5,
    SHUTDOWN_KILL_MS = SHUTDOWN_GRACE_MS + 5000,
    SHUTDOWN_CONFIRMATION_MS = 1500,
};

static const int exit_signals[] = {SIGTERM, SIGINT};

typedef struct {
    const agent_options_t *options;
    int64_t descriptor_limit; // the soft one, before it was raised
    char *incarnation;
    agent_info_t info;
    hardware_t hardware;
    inventory_t inventory;
    char *refusal; // the last one logged
    int64_t shutdown_deadline_ms;

    uv_loop_t loop;
    uv_timer_t tick;
    uv_timer_t shutdown_look;
    uv_signal_t signals[COUNT_OF(exit_signals)];
    roster_t *roster;
    holders_t *holders;
    health_t *health;
    service_t *service;
    examinations_t *examinations;
} agent_t;

static void send_notice(agent_t *agent, char *verb, const record_type_t *type, const void *record) {
    AUTO(bytes_free) bytes_t body = record_pack(type, record);
    service_send(agent->service, &(envelope_t){.kind = MESSAGE_NOTICE, .verb = verb}, body);
}

static void send_registration(void *context, registration_t registration) {
    agent_t *agent = context;
    registration.incarnation = agent->incarnation;
    registration.agent = agent->info;
    registration.agent.means = agent->inventory.means;
    registration.hardware = agent->hardware;
    registration.features = agent->options->features;
    send_notice(agent, VERB_NODE_REGISTER, registration_type(), &registration);
    uv_timer_again(&agent->tick); // the controller has a whole interval in which to answer
}

static void send_report(void *context, report_t report) {
    if (report.periodic) {
        machine_measure(&report);
        report.spool_is_full = spool_is_full();
    }
    send_notice(context, VERB_NODE_REPORT, report_type(), &report);
}

static void configure(void *context, const node_settings_t *settings) {
    agent_t *agent = context;
    log_info("taking orders from the controller of cluster %s", text_or(settings->cluster_name, "without a name"));
    text_set(&agent->refusal, NULL);
    if (!agent->options->stop_jobs) {
        health_configure(agent->health, settings);
    }
}

static void refused(void *context, const char *reason) {
    agent_t *agent = context;
    if (!text_equal(reason, agent->refusal)) {
        log_error("the controller refuses this node: %s", text_or(reason, "it gives no reason"));
        text_set(&agent->refusal, reason);
    }
}

static void launch(void *context, const step_id_t *step, const launch_t *what, const node_settings_t *settings) {
    agent_t *agent = context;
    AUTO_RECORD(enclosure) enclosure = enclosure_of(&what->bounds, &agent->inventory, &settings->containment);
    assignment_t assignment = {
        .step = *step,
        .launch = *what,
        .settings = *settings,
        .enclosure = enclosure,
        .node = agent->options->node,
        .dir = agent->options->dir,
        .descriptor_limit = agent->descriptor_limit,
    };
    holders_launch(agent->holders, &assignment);
}

static void instruct(void *context, const step_id_t *step, const instruction_t *instruction) {
    agent_t *agent = context;
    holders_instruct(agent->holders, step, instruction);
}

static void forget(void *context, const step_id_t *step) {
    holders_forget(((agent_t *)context)->holders, step);
}

static void on_step_ended(void *context, const outcome_t *outcome) {
    agent_t *agent = context;
    if (outcome->result.failure) {
        AUTO_FREE char *name = step_name(&outcome->result.step);
        log_warning("step %s has failed: %s", name, outcome->result.failure);
    }
    if (outcome->result.stopped_by == STOP_NODE_FAILURE) { // its holder may have died
        cgroup_remove_step(&agent->inventory.means, &outcome->result.step);
    }
    outcome_t judged = *outcome;
    judged.result.spool_is_full = outcome->result.node_fault && spool_is_full();
    roster_step_ended(agent->roster, &judged, clock_wall_ms());
}

static void on_dispatch_ready(void *context, const dispatch_t *dispatch) {
    agent_t *agent = context;
    if (dispatch->inquiry.verb) {
        referral_answer(agent->service, &dispatch->inquiry);
    } else {
        service_send(agent->service, &(envelope_t){.kind = MESSAGE_STREAM, .route = dispatch->route}, dispatch->parcel);
    }
}

static void on_connected(void *context) {
    agent_t *agent = context;
    roster_register(agent->roster, clock_wall_ms());
}

static void on_message(void *context, message_t *message) {
    agent_t *agent = context;
    const envelope_t *envelope = &message->envelope;
    if (envelope->kind == MESSAGE_STREAM) {
        holders_pass_parcel(agent->holders, message);
    }
    if (envelope->kind != MESSAGE_NOTICE) {
        return;
    }
    if (text_equal(envelope->verb, VERB_CONTROLLER_ATTACHED)) {
        on_connected(agent);
    } else if (text_equal(envelope->verb, verb_step_usage.name) && envelope->sender.role == ROLE_CONTROLLER) {
        holders_pass_inquiry(agent->holders, message->body);
    } else if (verb_is_referred(envelope->verb) && envelope->sender.role == ROLE_CONTROLLER) {
        examinations_take(agent->examinations, message->body);
    } else if (text_equal(envelope->verb, VERB_NODE_ORDER) && envelope->sender.role == ROLE_CONTROLLER) {
        AUTO_RECORD(order) order = {0};
        AUTO_FREE char *error = NULL;
        if (record_unpack(order_type(), message->body, &order, &error)) {
            roster_obey(agent->roster, &order, clock_wall_ms());
        } else {
            log_error("cannot understand an order: %s", error);
        }
    }
}

static void on_tick(uv_timer_t *timer) {
    agent_t *agent = timer->data;
    holders_retry(agent->holders);
    roster_tick(agent->roster, clock_wall_ms());
}

static void on_exit_signal(uv_signal_t *handle, int signal) {
    agent_t *agent = handle->data;
    log_info("leaving on SIG%s, with %zu steps running", sigabbrev_np(signal), roster_running_count(agent->roster));
    roster_leave(agent->roster, clock_wall_ms());
    uv_stop(&agent->loop);
}

static bool has_processes(const agent_t *agent) {
    return roster_running_count(agent->roster) > 0 || spool_has_launcher();
}

static void on_shutdown_look(uv_timer_t *timer) {
    agent_t *agent = timer->data;
    int64_t now_ms = clock_steady_ms();
    bool processes_gone = !has_processes(agent);
    if (processes_gone) {
        agent->shutdown_deadline_ms = MIN(agent->shutdown_deadline_ms, now_ms + SHUTDOWN_CONFIRMATION_MS);
    }
    if ((processes_gone && roster_step_count(agent->roster) == 0) || now_ms >= agent->shutdown_deadline_ms) {
        uv_stop(&agent->loop);
    }
}

static void begin_shutdown(agent_t *agent) {
    roster_leave(agent->roster, clock_wall_ms());
    roster_stop_all(agent->roster);
    agent->shutdown_deadline_ms = clock_steady_ms() + SHUTDOWN_KILL_MS;
    uv_timer_start(&agent->shutdown_look, on_shutdown_look, 0, SHUTDOWN_LOOK_MS);
}

// Several clusters on a host may each have a node of this name.
static void find_means(agent_t *agent, const char *spool_identity) {
    means_t *means = &agent->inventory.means;
    AUTO_FREE char *name = text_format("jitney-%.200s-%.8s", agent->options->node, spool_identity);
    cgroup_make_tree(name, means);
    means->devices = means->cgroup && device_filter_is_available();
}

static bool recover_spool(agent_t *agent, char **error) {
    if (!spool_enter(agent->options->dir, agent->options->node, error)) {
        return false;
    }
    int lock = spool_lock(error);
    AUTO_FREE char *identity = lock < 0 ? NULL : spool_identity(error);
    AUTO_ARRAY step_id_t *steps = NULL;
    if (!identity || !spool_recover(&steps, error)) {
        return false;
    }
    agent->incarnation = machine_incarnation(identity);
    if (!agent->options->pretend) {
        find_means(agent, identity);
    }
    agent->holders = holders_new(&agent->loop, lock, on_step_ended, on_dispatch_ready, agent);
    EACH(step, steps) {
        roster_adopt(agent->roster, step);
        holders_attach(agent->holders, step);
    }
    log_info("node %s starts with %zu steps, of which %zu are running", agent->options->node,
             roster_step_count(agent->roster), roster_running_count(agent->roster));
    return true;
}

static bool claim_node(const agent_options_t *options, char **error) {
    AUTO_FREE char *run_folder = text_format("%s/" RUN_FOLDER, options->dir);
    AUTO_FREE char *name = text_format("node-%s", options->node);
    return file_make_folders(run_folder, 0755, error) && pid_file_claim(options->dir, name, error);
}

static bool check_holder_program(char **error) {
    AUTO_FREE char *program = program_sibling(HOLDER_PROGRAM);
    return access(program, X_OK) == 0 || fail(error, "cannot run %s: %s", program, strerror(errno));
}

static bool start(agent_t *agent, char **error) {
    const agent_options_t *options = agent->options;
    bool needs_hardware = !options->pretend && !options->stop_jobs;
    if (!claim_node(options, error) || !check_holder_program(error) || !recover_spool(agent, error) ||
        (needs_hardware && !hardware_find(&agent->hardware, &agent->inventory, error))) {
        return false;
    }
    agent->service = service_new(&agent->loop, options->dir, &(hello_t){.role = ROLE_NODE, .node = options->node},
                                 (service_handlers_t){on_connected, on_message, agent}, error);
    agent->examinations = examinations_new(&agent->loop, agent->service);
    for (size_t index = 0; index < COUNT_OF(exit_signals); index++) {
        uv_signal_start(&agent->signals[index], on_exit_signal, exit_signals[index]);
    }
    uv_timer_start(&agent->tick, on_tick, REPORT_INTERVAL_MS, REPORT_INTERVAL_MS);
    if (options->stop_jobs) {
        begin_shutdown(agent);
    }
    return agent->service != NULL;
}

static void agent_init(agent_t *agent, const agent_options_t *options) {
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    program_raise_descriptor_limit();
    *agent = (agent_t){
        .options = options,
        .descriptor_limit = descriptors.rlim_cur,
        .inventory.pretend = options->pretend,
        .info = machine_agent_info(options->pretend),
    };
    uv_loop_init(&agent->loop);
    uv_timer_init(&agent->loop, &agent->tick);
    uv_timer_init(&agent->loop, &agent->shutdown_look);
    agent->tick.data = agent->shutdown_look.data = agent;
    for (size_t index = 0; index < COUNT_OF(exit_signals); index++) {
        uv_signal_init(&agent->loop, &agent->signals[index]);
        agent->signals[index].data = agent;
    }
    AUTO_FREE char *name = random_name();
    agent->roster = roster_new(
        name, (roster_effects_t){send_registration, send_report, configure, refused, launch, instruct, forget, agent});
    agent->health = health_new(&agent->loop, options->dir, options->node);
}

static void agent_clear(agent_t *agent) {
    examinations_destroy(&agent->examinations);
    service_destroy(&agent->service);
    holders_destroy(&agent->holders);
    health_destroy(&agent->health);
    roster_destroy(&agent->roster);
    uv_close((uv_handle_t *)&agent->tick, NULL);
    uv_close((uv_handle_t *)&agent->shutdown_look, NULL);
    for (size_t index = 0; index < COUNT_OF(exit_signals); index++) {
        uv_close((uv_handle_t *)&agent->signals[index], NULL);
    }
    uv_run(&agent->loop, UV_RUN_DEFAULT);
    uv_loop_close(&agent->loop);
    cgroup_remove_tree(&agent->inventory.means);
    inventory_clear(&agent->inventory);
    agent_info_clear(&agent->info);
    free(agent->incarnation);
    free(agent->refusal);
}

bool agent_run(const agent_options_t *options, char **error) {
    signal(SIGPIPE, SIG_IGN);
    umask(022); // jobs' owners must be able to reach their scripts
    AUTO(agent_clear) agent_t agent;
    agent_init(&agent, options);
    if (!start(&agent, error)) {
        return false;
    }
    uv_run(&agent.loop, UV_RUN_DEFAULT);
    return !options->stop_jobs || roster_running_count(agent.roster) == 0 ||
           fail(error, "%zu steps have processes that SIGKILL has not ended", roster_running_count(agent.roster));
}
