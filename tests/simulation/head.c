#include "tests/simulation/head.h"

#include <string.h>

#include "common/host/file.h"
#include "common/protocol/lease.h"
#include "controller/state/invariants.h"
#include "tests/simulation/host.h"
#include "tests/simulation/judge.h"
#include "tests/simulation/network.h"

enum { LONGEST_WRITE_MS = 30, LONGEST_OUTAGE_MS = 8000 };

struct head {
    char *conf_path;
    clerk_t clerk;
    bool running;
    bool doomed; // it has crashed within the call under way, whose further effects are lost
    int64_t life;
    int64_t alarm_ms;
    char *commit_error;
};

void head_write_conf(simulation_t *simulation, bool complete) {
    static const char *const preemption[] = {"REQUEUE", "CANCEL", "SUSPEND,GANG"};
    static const char *const hooks[] = {"", "", "Prolog=/prolog\n", "Epilog=/epilog\n",
                                        "Prolog=/prolog\nEpilog=/epilog\n"};
    static const char *const choices[] = {
        "MinJobAge=5", "PriorityType=priority/multifactor\nPriorityWeightAge=100\nPriorityWeightFairshare=100",
        "DependencyParameters=kill_invalid_depend", "SchedulerType=sched/builtin", "JobRequeue=0"};
    AUTO_FREE char *text = text_copy("SlurmdTimeout=12\nKillWait=3\nAccountingStorageEnforce=limits\nGresTypes=gpu\n");
    text_append(&text, "PreemptType=preempt/%s\n", chance(simulation, 3) ? "qos" : "partition_prio");
    text_append(&text, "PreemptMode=%s\n", ANY_OF(simulation, preemption));
    text_append(&text, "%s", ANY_OF(simulation, hooks));
    for (size_t row = 0; row < COUNT_OF(choices); row++) {
        text_append(&text, "%s\n", chance(simulation, 3) ? choices[row] : "");
    }
    text_append(&text, "Licenses=tool:%d\n", complete || chance(simulation, 2) ? 3 : 1);
    text_append(&text, "NodeName=n[1-%d] CPUs=4 RealMemory=4000 Gres=gpu:2\n",
                HOST_COUNT - (!complete && chance(simulation, 4)));
    text_append(&text, "PartitionName=main Nodes=ALL Default=YES\nPartitionName=urgent Nodes=n[1-3] PriorityTier=2\n"
                       "PartitionName=side Nodes=n[2-3] MaxCPUsPerNode=3\n");
    AUTO_FREE char *error = NULL;
    if (!file_replace(simulation->head->conf_path, text, strlen(text), 0600, &error)) {
        broken(simulation, "%s", error);
    }
}

static bool survives(simulation_t *simulation) {
    simulation->head->doomed |= chance(simulation, simulation->odds.head_crash);
    return !simulation->head->doomed;
}

// A command's pid is the time at which it exits.
static void answer_for_broker(simulation_t *simulation, bytes_t body) {
    AUTO_RECORD(lease_check) check = {0};
    read_or_break(simulation, lease_check_type(), body, &check);
    EACH(tenant, check.tenants) {
        tenant->gone = tenant->pid <= simulation->steady_ms;
    }
    network_notify(simulation, PARTY_CLIENTS, &(envelope_t){.verb = VERB_LEASE_CHECK, .sender.role = ROLE_BROKER},
                   lease_check_type(), &check);
}

static void send_out(void *context, const envelope_t *envelope, bytes_t body) {
    simulation_t *simulation = context;
    if (!survives(simulation)) {
        return;
    }
    if (envelope->kind == MESSAGE_EVENT) {
        for (int party = PARTY_FIRST_MONITOR; party < PARTY_COUNT; party++) {
            network_send(simulation, PARTY_HEAD, party, envelope, body);
        }
    } else if (envelope->kind == MESSAGE_REPLY) {
        network_send(simulation, PARTY_HEAD, PARTY_CLIENTS, envelope, body);
    } else if (text_equal(envelope->verb, VERB_LEASE_CHECK)) {
        answer_for_broker(simulation, body);
    } else {
        network_send(simulation, PARTY_HEAD, host_index(envelope->node), envelope, body);
    }
}

static happening_t for_this_life(const simulation_t *simulation, action_t *act) {
    return (happening_t){.act = act, .party = PARTY_HEAD, .life = simulation->head->life};
}

static bool is_current(const simulation_t *simulation, const happening_t *happening) {
    return happening->life == simulation->head->life;
}

static action_t start, write_commit, ring_alarm;

static void crash(simulation_t *simulation) {
    struct head *head = simulation->head;
    trace(simulation, "the controller crashes");
    clerk_close(&head->clerk);
    text_set(&head->commit_error, NULL);
    head->running = head->doomed = false;
    head->life++;
    after(simulation, chance(simulation, 3) ? between(simulation, 1, LONGEST_OUTAGE_MS) : 1,
          for_this_life(simulation, start));
}

// What the daemon's loop does after each input.
static void end_turn(simulation_t *simulation) {
    struct head *head = simulation->head;
    clerk_t *clerk = &head->clerk;
    while (clerk_continue(clerk)) {
    }
    if (clerk_flush(clerk)) {
        after(simulation, between(simulation, 0, LONGEST_WRITE_MS), for_this_life(simulation, write_commit));
    }
    AUTO_FREE char *error = NULL;
    if (!clerk->core->paused && !invariants_hold(clerk->core->cluster, &error)) {
        broken(simulation, "broken invariant: %s", error);
    }
    int64_t alarm_ms = core_next_alarm_ms(clerk->core);
    if (head->doomed) {
        crash(simulation);
    } else if (alarm_ms != head->alarm_ms && alarm_ms && alarm_ms < head_wall_ms(simulation) + CLERK_TICK_MS) {
        head->alarm_ms = alarm_ms;
        after(simulation, MAX(1, alarm_ms - head_wall_ms(simulation)), for_this_life(simulation, ring_alarm));
    }
}

static void ring_alarm(simulation_t *simulation, const happening_t *happening) {
    if (is_current(simulation, happening)) {
        core_wake(simulation->head->clerk.core, head_wall_ms(simulation));
        end_turn(simulation);
    }
}

static void end_commit(simulation_t *simulation, const happening_t *happening) {
    struct head *head = simulation->head;
    if (!is_current(simulation, happening)) {
        return;
    }
    AUTO_FREE char *commit_error = TAKE(head->commit_error);
    AUTO_FREE char *error = NULL;
    if (!clerk_commit_ended(&head->clerk, commit_error, &error)) {
        broken(simulation, "the controller cannot start over: %s", error);
    }
    end_turn(simulation);
}

static void write_commit(simulation_t *simulation, const happening_t *happening) {
    struct head *head = simulation->head;
    if (!is_current(simulation, happening)) {
        return;
    }
    bool fails = chance(simulation, simulation->odds.failed_commit);
    AUTO_FREE char *error = NULL;
    if (survives(simulation) && (!fails || chance(simulation, 2)) && !clerk_write(&head->clerk, &error)) {
        broken(simulation, "a commit was refused: %s", error);
    }
    text_set(&head->commit_error, fails ? "the disk failed" : NULL);
    if (survives(simulation)) {
        after(simulation, between(simulation, 0, LONGEST_WRITE_MS), for_this_life(simulation, end_commit));
    } else {
        crash(simulation);
    }
}

static void tick(simulation_t *simulation, const happening_t *happening) {
    if (is_current(simulation, happening)) {
        after(simulation, CLERK_TICK_MS, for_this_life(simulation, tick));
        if (head_at_rest(simulation)) {
            judge_state_is_stored(simulation, &simulation->head->clerk);
        }
        clerk_tick(&simulation->head->clerk);
        end_turn(simulation);
    }
}

static void start(simulation_t *simulation, const happening_t *happening) {
    struct head *head = simulation->head;
    AUTO_FREE char *error = NULL;
    head->clerk = (clerk_t){.journal.conf_path = head->conf_path, .send = send_out, .context = simulation};
    if (!clerk_open(&head->clerk, simulation->dir, &error)) {
        broken(simulation, "the controller cannot start: %s", error);
    }
    head->running = true;
    after(simulation, CLERK_TICK_MS, for_this_life(simulation, tick));
    for (int host = 0; host < HOST_COUNT; host++) {
        network_send(simulation, PARTY_HEAD, host,
                     &(envelope_t){.kind = MESSAGE_NOTICE, .verb = VERB_CONTROLLER_ATTACHED}, EMPTY_BODY);
    }
    journal_add_heartbeat(&head->clerk.journal);
    end_turn(simulation);
}

void head_receive(simulation_t *simulation, const message_t *message) {
    if (simulation->head->running) {
        clerk_take(&simulation->head->clerk, message);
        end_turn(simulation);
    }
}

clerk_t *head_at_rest(const simulation_t *simulation) {
    clerk_t *clerk = &simulation->head->clerk;
    return simulation->head->running && !clerk->committing && batch_is_empty(&clerk->journal.batch) ? clerk : NULL;
}

void head_create(simulation_t *simulation) {
    simulation->head = NEW(struct head);
    simulation->head->conf_path = text_format("%s/slurm.conf", simulation->dir);
    head_write_conf(simulation, true);
    after(simulation, 0, for_this_life(simulation, start));
}

void head_destroy(simulation_t *simulation) {
    clerk_close(&simulation->head->clerk);
    free(simulation->head->commit_error);
    free(simulation->head->conf_path);
    free(TAKE(simulation->head));
}
