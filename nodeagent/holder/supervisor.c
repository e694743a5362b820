#include "nodeagent/holder/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/file.h"
#include "common/host/log.h"
#include "common/protocol/usage_query.h"
#include "nodeagent/contain/containment.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/relay.h"
#include "nodeagent/holder/remark.h"
#include "nodeagent/process.h"

enum {
    START_PATIENCE_MS = 1000, // instructions wait this long for a program to start, so that they find it in place
    KILL_AGAIN_MS = 1000,
    AGENT_PATIENCE_MS = 50, // a short step can be over before a busy agent has connected
    MOST_FREEZING_ROUNDS = 10,
};

struct supervisor {
    const assignment_t *assignment;
    containment_t *containment;
    int signals;
    int listener;
    int agent; // or -1
    wire_reader_t reader;
    supervisor_client_t client;

    pid_t leader; // the child that supervisor_run waits for, or 0
    int leader_status;
    int start_pipe; // closes when the leader starts its program, or carries the reason why it cannot; then -1
    char *start_failure;
    int64_t patience_ends_ms;

    stop_cause_t stopped_by;
    int64_t grace_ms;
    int64_t grace_ends_ms;
    int64_t kill_time_ms;
    int64_t give_up_ms; // set from the first SIGKILL until no child is left
    bool is_paused;
    bool has_sruns; // which may outlive the leader until the grace ends
};

supervisor_t *supervisor_new(const assignment_t *assignment, int listener) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervisor_t *supervisor = NEW(supervisor_t);
    *supervisor = (supervisor_t){
        .assignment = assignment,
        .containment = containment_new(assignment),
        .signals = signals_divert(),
        .listener = listener,
        .agent = -1,
        .start_pipe = -1,
        .kill_time_ms = NO_DEADLINE,
        .give_up_ms = NO_DEADLINE,
        .grace_ends_ms = NO_DEADLINE,
    };
    return supervisor;
}

static void drop_agent(supervisor_t *supervisor) {
    close_if_open(&supervisor->agent);
    wire_reader_clear(&supervisor->reader);
}

void supervisor_destroy(supervisor_t **supervisor) {
    drop_agent(*supervisor);
    containment_destroy(&(*supervisor)->containment);
    close((*supervisor)->signals);
    free(TAKE(*supervisor));
}

// Returns how many processes there were. None of them gets to act on the death of another.
static ptrdiff_t signal_all(int signal) {
    AUTO_ARRAY pid_t *processes = process_descendants(NULL);
    if (signal == SIGKILL) {
        process_signal_each(processes, SIGSTOP);
    }
    process_signal_each(processes, signal);
    return arrlen(processes);
}

static void kill_all(supervisor_t *supervisor) {
    containment_kill(supervisor->containment);
    signal_all(SIGKILL);
    int64_t timeout_s = supervisor->assignment->settings.unkillable_timeout_s;
    if (timeout_s > 0) {
        supervisor->give_up_ms = MIN(supervisor->give_up_ms, clock_steady_ms() + timeout_s * 1000);
    }
}

bool supervisor_has_given_up(const supervisor_t *supervisor) {
    return deadline_wait_ms(supervisor->give_up_ms) == 0;
}

char *supervisor_survivor(const supervisor_t *supervisor) {
    AUTO_ARRAY pid_t *survivors = supervisor_has_given_up(supervisor) ? process_descendants(NULL) : NULL;
    if (!survivors) {
        return NULL;
    }
    AUTO_FREE char *path = text_format("/proc/%d/comm", survivors[0]); // reading its command line could hang too
    AUTO(bytes_free) bytes_t content = {0};
    AUTO_FREE char *error = NULL;
    const char *name = file_read(path, PATH_MAX, &content, &error) ? text_or(content.data, "?") : "?";
    return text_format("%.*s (pid %d)", (int)strcspn(name, "\n"), name, survivors[0]);
}

// A process that was forked during one round is caught by the next.
static void freeze_all(void) {
    ptrdiff_t known = -1;
    for (int round = 0; round < MOST_FREEZING_ROUNDS; round++) {
        ptrdiff_t found = signal_all(SIGSTOP);
        if (found == known) {
            return;
        }
        known = found;
    }
}

void supervisor_set_client(supervisor_t *supervisor, supervisor_client_t client) {
    supervisor->client = client;
}

static void say(const supervisor_t *supervisor, const char *text) {
    if (supervisor->client.remark) {
        supervisor->client.remark(supervisor->client.context, text_or(text, ""));
    } else {
        remark_from_holder(supervisor->assignment, text);
    }
}

void supervisor_stop(supervisor_t *supervisor, stop_cause_t cause, int64_t grace_ms) {
    if (!supervisor->stopped_by) {
        supervisor->stopped_by = cause ? cause : STOP_CANCEL;
        if (grace_ms == 0) {
            kill_all(supervisor); // before the banner, which can be slow
        }
        if (supervisor->assignment->launch.tasks.node_index == 0) {
            AUTO_FREE char *banner = remark_banner(supervisor->assignment, cause);
            say(supervisor, banner);
        }
        AUTO_ARRAY pid_t *processes = process_descendants(NULL);
        process_signal_each(processes, SIGCONT);
        process_signal_each(processes, SIGTERM);
    }
    supervisor->grace_ms = grace_ms;
    supervisor->grace_ends_ms = MIN(supervisor->grace_ends_ms, clock_steady_ms() + grace_ms);
    supervisor->kill_time_ms = MIN(supervisor->kill_time_ms, clock_steady_ms() + grace_ms);
}

stop_cause_t supervisor_stop_cause(const supervisor_t *supervisor) {
    return supervisor->stopped_by;
}

int64_t supervisor_grace_ends_ms(const supervisor_t *supervisor) {
    return supervisor->grace_ends_ms;
}

bool supervisor_is_paused(const supervisor_t *supervisor) {
    return supervisor->is_paused;
}

// Takes `excess`, which is NULL for a step within its limit.
static void heed_memory(supervisor_t *supervisor, char *excess) {
    if (excess) {
        kill_all(supervisor);
        supervisor->stopped_by = supervisor->stopped_by ? supervisor->stopped_by : STOP_OUT_OF_MEMORY;
        supervisor->grace_ms = supervisor->assignment->settings.kill_wait_s * 1000;
        say(supervisor, excess);
        free(excess);
    }
}

void supervisor_signal(supervisor_t *supervisor, int signal, signal_target_t target) {
    supervisor->is_paused = signal == SIGSTOP || (supervisor->is_paused && signal != SIGCONT);
    if (target == SIGNAL_BATCH && supervisor->leader) {
        kill(supervisor->leader, signal);
    } else if (target == SIGNAL_ALL && signal != SIGSTOP) {
        signal_all(signal);
    } else if (target == SIGNAL_ALL && !supervisor->stopped_by) {
        freeze_all();
    }
}

static void answer_inquiry(supervisor_t *supervisor, referral_t *inquiry) {
    AUTO_RECORD(live_usage) live = {.usage = containment_usage(supervisor->containment)};
    AUTO_ARRAY process_t *processes = process_survey();
    EACH(process, processes) {
        arrput(live.pids, process->id);
    }
    bytes_free(&inquiry->answer);
    inquiry->answer = record_pack(live_usage_type(), &live);
    supervisor_send(supervisor, &(dispatch_t){.inquiry = *inquiry});
}

static bool obey_next(supervisor_t *supervisor, char **error) {
    AUTO_RECORD(instruction) instruction = {0};
    if (!wire_reader_take(&supervisor->reader, instruction_type(), &instruction, error)) {
        return false;
    }
    if (supervisor->client.instructed) {
        supervisor->client.instructed(supervisor->client.context, &instruction);
    }
    if (instruction.kind == ORDER_STOP) {
        supervisor->has_sruns |= instruction.has_sruns;
        supervisor_stop(supervisor, instruction.cause, instruction.grace_ms);
    } else if (instruction.kind == ORDER_SIGNAL) {
        supervisor_signal(supervisor, instruction.signal, instruction.target);
    } else if (instruction.kind == ORDER_NOTIFY) {
        say(supervisor, instruction.text);
    } else if (instruction.inquiry.verb) {
        answer_inquiry(supervisor, &instruction.inquiry);
    }
    return true;
}

static void hear_agent(supervisor_t *supervisor) {
    bool is_open = wire_reader_fill(&supervisor->reader, supervisor->agent);
    AUTO_FREE char *error = NULL;
    while (obey_next(supervisor, &error)) {
    }
    if (error) {
        log_error("a holder cannot understand its agent: %s", error);
    }
    if (error || !is_open) {
        drop_agent(supervisor);
    }
}

static void read_start_pipe(supervisor_t *supervisor) {
    char piece[PIPE_BUF];
    ssize_t size = 0;
    while ((size = read(supervisor->start_pipe, piece, sizeof piece)) > 0) {
        text_append(&supervisor->start_failure, "%.*s", (int)size, piece);
    }
    if (size == 0) {
        close_if_open(&supervisor->start_pipe);
    }
}

// Reaps those that have ended.
bool supervisor_has_children(supervisor_t *supervisor) {
    int status = 0;
    pid_t child = 0;
    while ((child = containment_reap(supervisor->containment, &status)) > 0) {
        if (child == supervisor->leader) {
            supervisor->leader = 0;
            supervisor->leader_status = status;
        } else if (supervisor->client.reaped) {
            supervisor->client.reaped(supervisor->client.context, child, status);
        }
    }
    supervisor->give_up_ms = child == 0 ? supervisor->give_up_ms : NO_DEADLINE;
    return child == 0;
}

// Handles whatever happens first, or returns at the deadline.
static void serve_among(supervisor_t *supervisor, struct pollfd **others, int64_t deadline_ms) {
    bool is_starting = supervisor->start_pipe >= 0 && deadline_wait_ms(supervisor->patience_ends_ms);
    int agent_socket = supervisor->agent >= 0 ? supervisor->agent : supervisor->listener;
    const struct pollfd own[] = {
        {supervisor->signals, POLLIN, 0},
        {supervisor->start_pipe, POLLIN, 0},
        {is_starting ? -1 : agent_socket, POLLIN, 0},
    };
    struct pollfd *watched = memcpy(arraddnptr(*others, COUNT_OF(own)), own, sizeof own);
    poll(*others, arrlenu(*others),
         deadline_wait_ms(is_starting ? MIN(deadline_ms, supervisor->patience_ends_ms) : deadline_ms));
    if (watched[0].revents && signals_take(supervisor->signals)) { // the host is shutting down
        supervisor_stop(supervisor, STOP_NODE_FAILURE, supervisor->assignment->settings.kill_wait_s * 1000);
    }
    if (watched[1].revents) {
        read_start_pipe(supervisor);
    }
    if (watched[2].revents && supervisor->agent >= 0) {
        hear_agent(supervisor);
    } else if (watched[2].revents) {
        supervisor->agent = accept4(supervisor->listener, NULL, NULL, SOCK_CLOEXEC);
    }
}

static void serve(supervisor_t *supervisor, int64_t deadline_ms) {
    AUTO_ARRAY struct pollfd *none = NULL;
    serve_among(supervisor, &none, deadline_ms);
}

void supervisor_turn(supervisor_t *supervisor, struct pollfd **watched, int64_t deadline_ms) {
    if (deadline_wait_ms(supervisor->kill_time_ms) == 0) {
        kill_all(supervisor);
        supervisor->kill_time_ms = clock_steady_ms() + KILL_AGAIN_MS;
    }
    deadline_ms = MIN(deadline_ms, containment_next_look_ms(supervisor->containment));
    deadline_ms = supervisor_has_given_up(supervisor) ? deadline_ms : MIN(deadline_ms, supervisor->give_up_ms);
    serve_among(supervisor, watched, MIN(deadline_ms, supervisor->kill_time_ms));
    heed_memory(supervisor, containment_look(supervisor->containment));
    supervisor_has_children(supervisor);
}

void supervisor_look_back(supervisor_t *supervisor) {
    heed_memory(supervisor, containment_look_back(supervisor->containment));
}

void supervisor_send(supervisor_t *supervisor, const dispatch_t *dispatch) {
    if (supervisor->agent >= 0) {
        wire_send(supervisor->agent, dispatch_type(), dispatch); // if it has gone, the next read shows that
    }
}

pid_t supervisor_fork(supervisor_t *supervisor, char **error) {
    pid_t child = containment_fork(supervisor->containment, error);
    if (child == 0) {
        close_if_open(&supervisor->listener);
        close_if_open(&supervisor->agent);
        close(HOLDER_RELAY);
        close(HOLDER_BELL);
        setsid();
        signals_unblock();
    }
    return child;
}

pid_t supervisor_fork_task(supervisor_t *supervisor, int64_t rank, char **error) {
    pid_t child = supervisor_fork(supervisor, error);
    if (child > 0) {
        containment_follow(supervisor->containment, rank, child);
    }
    return child;
}

static _Noreturn void become_leader(supervisor_t *supervisor, task_t *task, const char *program, int start_pipe) {
    char *failure = NULL;
    int exit_code = task(supervisor->assignment, program, &failure);
    if (failure) {
        file_write_descriptor(start_pipe, failure, strlen(failure));
    }
    _exit(exit_code);
}

static bool start_leader(supervisor_t *supervisor, task_t *task, const char *program, char **error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) < 0) {
        return fail(error, "cannot make a pipe: %s", strerror(errno));
    }
    pid_t leader = supervisor_fork_task(supervisor, 0, error);
    if (leader == 0) {
        become_leader(supervisor, task, program, ends[1]);
    }
    if (leader < 0) {
        close_if_open(&ends[0]);
    }
    close(ends[1]);
    supervisor->leader = MAX(leader, 0);
    supervisor->start_pipe = ends[0];
    supervisor->patience_ends_ms = clock_steady_ms() + START_PATIENCE_MS;
    return leader > 0;
}

static bool awaits_sruns(supervisor_t *supervisor) {
    return supervisor->has_sruns && deadline_wait_ms(supervisor->grace_ends_ms) && supervisor_has_children(supervisor);
}

static void await_leader(supervisor_t *supervisor) {
    while ((awaits_sruns(supervisor) || supervisor->leader) && !supervisor_has_given_up(supervisor)) {
        AUTO_ARRAY struct pollfd *none = NULL;
        supervisor_turn(supervisor, &none, NO_DEADLINE);
    }
    supervisor_look_back(supervisor);
    if (supervisor->start_pipe >= 0) {
        read_start_pipe(supervisor);
        close_if_open(&supervisor->start_pipe);
    }
}

step_result_t supervisor_run(supervisor_t *supervisor, task_t *task, const char *program, int64_t deadline_ms) {
    AUTO_FREE char *error = NULL;
    if (!start_leader(supervisor, task, program, &error)) {
        return (step_result_t){.exit_code = EXIT_FAILURE, .failure = TAKE(error), .node_fault = true};
    }
    // What follows a stopped script, its TaskEpilog, gets a grace of its own.
    supervisor->kill_time_ms = supervisor->stopped_by ? clock_steady_ms() + supervisor->grace_ms : deadline_ms;
    await_leader(supervisor);
    int status = supervisor->leader ? W_EXITCODE(0, SIGKILL) : supervisor->leader_status;
    return (step_result_t){
        .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
        .exit_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .failure = TAKE(supervisor->start_failure),
        .stopped_by = supervisor->stopped_by,
    };
}

void supervisor_kill_the_rest(supervisor_t *supervisor) {
    while (supervisor_has_children(supervisor) && !supervisor_has_given_up(supervisor)) {
        kill_all(supervisor);
        serve(supervisor, clock_steady_ms() + KILL_AGAIN_MS);
    }
}

usage_t supervisor_finish(supervisor_t *supervisor) {
    return containment_end(supervisor->containment);
}

static bool await_input(int descriptor, int64_t deadline_ms) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, deadline_wait_ms(deadline_ms)) > 0;
}

void supervisor_hand_to_agent(supervisor_t *supervisor, const outcome_t *outcome, int64_t deadline_ms) {
    if (supervisor->agent < 0 && await_input(supervisor->listener, clock_steady_ms() + AGENT_PATIENCE_MS)) {
        supervisor->agent = accept4(supervisor->listener, NULL, NULL, SOCK_CLOEXEC);
    }
    supervisor_send(supervisor, &(dispatch_t){.outcome = *outcome});
    char unheeded[PIPE_BUF];
    while (supervisor->agent >= 0 && await_input(supervisor->agent, deadline_ms) &&
           read(supervisor->agent, unheeded, sizeof unheeded) > 0) {
    }
    drop_agent(supervisor);
}

void supervisor_offer(supervisor_t *supervisor, const outcome_t *outcome, int64_t deadline_ms) {
    while (deadline_wait_ms(deadline_ms)) {
        if (supervisor->agent >= 0) {
            supervisor_send(supervisor, &(dispatch_t){.outcome = *outcome});
            drop_agent(supervisor);
        }
        serve(supervisor, deadline_ms);
    }
}
