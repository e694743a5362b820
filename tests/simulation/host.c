#include "tests/simulation/host.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "nodeagent/roster.h"
#include "tests/simulation/judge.h"
#include "tests/simulation/network.h"

enum { LONGEST_OUTAGE_MS = 20000, LONGEST_HOOK_MS = 1500, LONGEST_TASKS_MS = 6000, FAILING_HOOK_ODDS = 40 };

#define NEVER INT64_MAX

// A step in the spool.
typedef struct {
    outcome_t outcome; // that it will have, or has
    int64_t end_ms;    // on the steady clock
    int64_t paused_ms; // when it got SIGSTOP, or 0
    bool ended;
} process_t;

struct host {
    simulation_t *simulation;
    int index;
    char *name;
    int64_t clock_offset_ms;
    int64_t boots;
    process_t *spool; // a growing array

    roster_t *roster; // NULL while the agent is dead
    bool doomed;      // it has crashed within the call under way, whose further effects are lost
    int64_t life;
};

int host_index(const char *node) {
    return (int)strtol(node + strlen("n"), NULL, 10) - 1;
}

static int64_t wall_ms(const host_t *host) {
    return host->simulation->steady_ms + host->clock_offset_ms;
}

static void later(host_t *host, int64_t delay_ms, action_t *act) {
    after(host->simulation, delay_ms, (happening_t){.act = act, .party = host->index, .life = host->life});
}

static action_t start_agent, look_at_processes;

static bool survives(host_t *host) {
    host->doomed |= chance(host->simulation, host->simulation->odds.agent_crash);
    return !host->doomed;
}

static void crash_if_doomed(host_t *host) {
    if (host->doomed) {
        simulation_t *simulation = host->simulation;
        trace(simulation, "the agent of %s goes", host->name);
        roster_destroy(&host->roster);
        host->doomed = false;
        host->life++;
        later(host, chance(simulation, 3) ? between(simulation, 1, LONGEST_OUTAGE_MS) : 1, start_agent);
    }
}

static process_t *find_process(const host_t *host, const step_id_t *step) {
    EACH(process, host->spool) {
        if (record_equal(step_id_type(), &process->outcome.result.step, step)) {
            return process;
        }
    }
    return NULL;
}

static void end_at(host_t *host, process_t *process, int64_t end_ms) {
    process->end_ms = end_ms;
    if (end_ms != NEVER) {
        later(host, end_ms - host->simulation->steady_ms, look_at_processes);
    }
}

static void notify(host_t *host, const char *verb, const record_type_t *type, const void *record) {
    if (survives(host)) {
        envelope_t envelope = {.verb = (char *)verb, .sender = {.role = ROLE_NODE, .node = host->name}};
        network_notify(host->simulation, host->index, &envelope, type, record);
    }
}

static void send_registration(void *context, registration_t registration) {
    host_t *host = context;
    AUTO_FREE char *incarnation = text_format("boot%" PRId64, host->boots);
    registration.incarnation = incarnation;
    registration.agent = (agent_info_t){.version = "1", .pretend = true};
    trace(host->simulation, "%s registers as %s", host->name, registration.session);
    notify(host, VERB_NODE_REGISTER, registration_type(), &registration);
}

static void send_report(void *host, report_t report) {
    notify(host, VERB_NODE_REPORT, report_type(), &report);
}

static void configure(void *host, const node_settings_t *settings) {
}

static void refused(void *context, const char *reason) {
    host_t *host = context;
    trace(host->simulation, "%s is refused: %s", host->name, reason);
}

static void launch(void *context, const step_id_t *step, const launch_t *what, const node_settings_t *settings) {
    host_t *host = context;
    simulation_t *simulation = host->simulation;
    if (!survives(host)) {
        return;
    }
    judge_launch(simulation, step, host->index);
    process_t process = {.outcome.result.step = *step};
    step_result_t *result = &process.outcome.result;
    int64_t run_ms = between(simulation, 1, step->number >= 0 ? LONGEST_TASKS_MS : LONGEST_HOOK_MS);
    result->exit_code = chance(simulation, simulation->odds.lost_holder ? FAILING_HOOK_ODDS : 0);
    if (step->number == STEP_BATCH) {
        if (!text_starts_with(what->script.data, "#!")) {
            broken(simulation, "job %" PRId64 " was launched without its script", step->job_id);
        }
        char *rest = NULL;
        run_ms = strtol(what->script.data + strlen("#!"), &rest, 10);
        result->exit_code = strtol(rest, NULL, 10);
    }
    if (chance(simulation, simulation->odds.lost_holder)) {
        *result = (step_result_t){.step = *step, .stopped_by = STOP_NODE_FAILURE};
        run_ms = between(simulation, 1, LONGEST_HOOK_MS);
    }
    end_at(host, &process, run_ms ? simulation->steady_ms + run_ms : NEVER);
    arrput(host->spool, process);
}

static void carry_on(host_t *host, process_t *process) {
    if (process->paused_ms && process->end_ms != NEVER) {
        end_at(host, process, process->end_ms + host->simulation->steady_ms - process->paused_ms);
    }
    process->paused_ms = 0;
}

static void instruct(void *context, const step_id_t *step, const instruction_t *instruction) {
    host_t *host = context;
    simulation_t *simulation = host->simulation;
    process_t *process = find_process(host, step);
    if (!survives(host) || process->ended) {
        return;
    }
    step_result_t *result = &process->outcome.result;
    if (instruction->kind == ORDER_STOP) {
        carry_on(host, process);
        if (!result->stopped_by) {
            *result = (step_result_t){.step = *step, .exit_signal = SIGTERM, .stopped_by = instruction->cause};
        }
        end_at(host, process,
               MIN(process->end_ms, simulation->steady_ms + between(simulation, 0, instruction->grace_ms)));
    } else if (instruction->kind == ORDER_SIGNAL && instruction->signal == SIGSTOP && !result->stopped_by) {
        process->paused_ms = process->paused_ms ?: simulation->steady_ms;
    } else if (instruction->kind == ORDER_SIGNAL && instruction->signal == SIGCONT) {
        carry_on(host, process);
    }
}

static void forget(void *context, const step_id_t *step) {
    host_t *host = context;
    if (survives(host)) {
        ptrdiff_t index = find_process(host, step) - host->spool;
        arrdel(host->spool, index);
    }
}

static void look_at_processes(simulation_t *simulation, const happening_t *happening) {
    host_t *host = simulation->hosts[happening->party];
    EACH(process, host->spool) {
        if (!process->ended && !process->paused_ms && process->end_ms <= simulation->steady_ms) {
            process->ended = true;
            process->outcome.end_time_ms = wall_ms(host);
            judge_exit(simulation, &process->outcome.result, host->index);
            if (host->roster) {
                roster_step_ended(host->roster, &process->outcome, wall_ms(host));
            }
        }
    }
    crash_if_doomed(host);
}

static void tick(simulation_t *simulation, const happening_t *happening) {
    host_t *host = simulation->hosts[happening->party];
    if (happening->life == host->life) {
        later(host, REPORT_INTERVAL_MS, tick);
        roster_tick(host->roster, wall_ms(host));
        crash_if_doomed(host);
    }
}

static void start_agent(simulation_t *simulation, const happening_t *happening) {
    host_t *host = simulation->hosts[happening->party];
    if (happening->life != host->life) {
        return;
    }
    AUTO_FREE char *name = text_format("life%" PRId64, host->life);
    host->roster = roster_new(name, (roster_effects_t){.send_registration = send_registration,
                                                       .send_report = send_report,
                                                       .configure = configure,
                                                       .refused = refused,
                                                       .launch = launch,
                                                       .instruct = instruct,
                                                       .forget = forget,
                                                       .context = host});
    EACH(process, host->spool) {
        roster_adopt(host->roster, &process->outcome.result.step);
        if (process->ended) {
            roster_step_ended(host->roster, &process->outcome, wall_ms(host));
        }
    }
    later(host, REPORT_INTERVAL_MS, tick);
    roster_register(host->roster, wall_ms(host));
    crash_if_doomed(host);
}

void host_receive(host_t *host, const message_t *message) {
    if (!host->roster) {
        return;
    }
    if (text_equal(message->envelope.verb, VERB_CONTROLLER_ATTACHED)) {
        roster_register(host->roster, wall_ms(host));
    } else {
        AUTO_RECORD(order) order = {0};
        read_or_break(host->simulation, order_type(), message->body, &order);
        if (order.kind != ORDER_FORGET || order.forget) {
            trace(host->simulation, "%s gets order %" PRId64 " of %s: %s " STEP_FORMAT, host->name, order.number,
                  order.session, order_kind_name(order.kind),
                  STEP_NUMBERS(order.kind == ORDER_FORGET ? *order.forget : order.step));
        }
        roster_obey(host->roster, &order, wall_ms(host));
    }
    crash_if_doomed(host);
}

// The spool is not synced, so any of it may be lost. What is left of a step that was running shows that it failed.
void host_reboot(host_t *host) {
    trace(host->simulation, "%s reboots", host->name);
    for (ptrdiff_t index = arrlen(host->spool) - 1; index >= 0; index--) {
        process_t *process = &host->spool[index];
        if (chance(host->simulation, 2)) {
            arrdel(host->spool, index);
        } else if (!process->ended) {
            step_result_t lost = {.step = process->outcome.result.step, .stopped_by = STOP_NODE_FAILURE};
            *process = (process_t){.outcome = {lost, wall_ms(host)}, .ended = true};
        }
    }
    host->boots++;
    host->doomed = true;
    crash_if_doomed(host);
}

void host_shift_clock(host_t *host, int64_t shift_ms) {
    host->clock_offset_ms += shift_ms;
}

char *host_leftover(const host_t *host) {
    if (!arrlen(host->spool)) {
        return host->roster && roster_step_count(host->roster) == 0
                   ? NULL
                   : text_format("the agent of %s is not idle", host->name);
    }
    const process_t *process = host->spool;
    return text_format("%s still %s step " STEP_FORMAT, host->name,
                       process->ended       ? "remembers"
                       : process->paused_ms ? "has paused"
                                            : "runs",
                       STEP_NUMBERS(process->outcome.result.step));
}

host_t *host_new(simulation_t *simulation, int index) {
    host_t *host = NEW(host_t);
    *host = (host_t){.simulation = simulation,
                     .index = index,
                     .name = text_format("n%d", index + 1),
                     .clock_offset_ms = simulation->wall_offset_ms};
    later(host, between(simulation, 0, REPORT_INTERVAL_MS), start_agent);
    return host;
}

void host_destroy(host_t **host) {
    roster_destroy(&(*host)->roster);
    arrfree((*host)->spool);
    free((*host)->name);
    free(TAKE(*host));
}
