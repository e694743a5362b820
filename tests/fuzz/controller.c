// A script for the real controller, from its clerk down to SQLite. The invariants must hold after each message, and it
// must be able to start again from whatever it has stored. A line `wait SECONDS` lets time pass.
#include <string.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/file.h"
#include "controller/daemon/clerk.h"
#include "controller/state/invariants.h"
#include "tests/fuzz/script.h"
#include "tests/fuzz/targets.h"

static const char CONF[] =
    "AccountingStorageEnforce=limits\nPriorityType=priority/multifactor\nPriorityWeightAge=10\n"
    "PriorityWeightFairshare=10\nPriorityWeightJobSize=10\nPriorityWeightQOS=10\nPriorityWeightTRES=cpu=1\n"
    "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE\nSlurmdTimeout=0\nGresTypes=gpu\nLicenses=tool:3\n"
    "NodeName=n[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=4000 Gres=gpu:a:2 Features=a\n"
    "NodeName=n3 CPUs=2 RealMemory=1000 Features=b\n"
    "PartitionName=main Nodes=ALL Default=YES\nPartitionName=urgent Nodes=n[1-2] PriorityTier=2\n";

static const char PRELUDE[] = "n1 node.register session=s incarnation=i agent.pretend=1\n"
                              "n2 node.register session=s incarnation=i agent.pretend=1\n"
                              "n3 node.register session=s incarnation=i agent.pretend=1\n";

// The users are Debian's daemon and bin.
static const struct {
    const char *who;
    sender_t sender;
} speakers[] = {
    {"root", {ROLE_ADMIN, .pid = 1}},
    {"user", {ROLE_USER, .uid = 1, .gid = 1, .pid = 2}},
    {"other", {ROLE_USER, .uid = 2, .gid = 2, .pid = 3}},
    {"monitor", {ROLE_READER, .uid = NO_UID, .gid = NO_UID, .host = "monitor"}},
    {"broker", {.role = ROLE_BROKER}},
    {"n1", {ROLE_NODE, .node = "n1"}},
    {"n2", {ROLE_NODE, .node = "n2"}},
    {"n3", {ROLE_NODE, .node = "n3"}},
    {"n4", {ROLE_NODE, .node = "n4"}},
};

enum { LONGEST_WAIT_S = 100000000 };

static int64_t elapsed_ms; // NOLINT: the next three stand in for the real clocks, and take no context

int64_t clock_wall_ms(void) {
    return 1800000000000 + elapsed_ms;
}

int64_t clock_steady_ms(void) {
    return elapsed_ms;
}

int64_t clock_steady_us(void) {
    return elapsed_ms * 1000;
}

static void send_nowhere(void *context, const envelope_t *envelope, bytes_t body) {
}

static void end_turn(clerk_t *clerk) {
    AUTO_FREE char *error = NULL;
    while (clerk_continue(clerk)) {
    }
    while (clerk_flush(clerk)) {
        REQUIRE(clerk_write(clerk, &error) && clerk_commit_ended(clerk, NULL, &error), error);
    }
    REQUIRE(invariants_hold(clerk->core->cluster, &error), error);
}

// With what a broker passes on, and no more.
static void deliver(clerk_t *clerk, const sender_t *sender, const script_line_t *line) {
    const envelope_t *sent = &line->envelope;
    message_t message = {{.kind = sender->role > ROLE_ADMIN ? MESSAGE_NOTICE : MESSAGE_REQUEST,
                          .verb = sent->verb,
                          .key = sent->key,
                          .page = MAX(0, sent->page),
                          .sender = *sender,
                          .deadline_ms = clock_wall_ms() + MIN(sent->time_left_ms, MAX_REQUEST_LIFE_MS)},
                         line->body};
    clerk_take(clerk, &message);
}

static void play(clerk_t *clerk, const char *text) {
    AUTO_RECORD(message_script) script = script_compile(text);
    EACH(line, script.lines) {
        int64_t wait_s = 0;
        if (text_equal(line->who, "wait") && text_to_integer(line->envelope.verb, 0, LONGEST_WAIT_S, &wait_s)) {
            elapsed_ms += wait_s * MS_PER_S;
            core_wake(clerk->core, clock_wall_ms());
            clerk_tick(clerk);
        }
        for (size_t row = 0; row < COUNT_OF(speakers); row++) {
            if (text_equal(speakers[row].who, line->who)) {
                deliver(clerk, &speakers[row].sender, line);
            }
        }
        end_turn(clerk);
    }
}

static void run_controller(const char *script) {
    AUTO(clerk_close) clerk_t clerk = {.journal.conf_path = "slurm.conf", .send = send_nowhere};
    AUTO_FREE char *error = NULL;
    REQUIRE(clerk_open(&clerk, ".", &error), error);
    play(&clerk, script);
}

// It works in the current folder.
void fuzz_controller(bytes_t input) {
    AUTO_FREE char *error = NULL;
    REQUIRE(file_replace("slurm.conf", CONF, strlen(CONF), 0600, &error), error);
    elapsed_ms = 1;
    AUTO_FREE char *script = text_format("%s%s", PRELUDE, input.data);
    run_controller(script);
    run_controller("wait 1");
    AUTO_TEXTS char **names = file_list_folder(STATE_FOLDER);
    EACH(name, names) {
        AUTO_FREE char *path = text_format(STATE_FOLDER "/%s", *name);
        unlink(path);
    }
}
