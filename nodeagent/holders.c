#include "nodeagent/holders.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/log.h"
#include "common/host/program.h"
#include "common/limits.h"
#include "common/protocol/task_io.h"
#include "nodeagent/channel.h"
#include "nodeagent/spawn.h"
#include "nodeagent/spool.h"

typedef struct {
    holders_t *holders;
    step_id_t step;
    bool awaits_receipt;
    bool has_ended; // and its holder waits for the step to be forgotten
    channel_t *channel;
    instruction_t *unsent;
} link_t;

struct holders {
    uv_loop_t *loop;
    int spool_lock;
    step_ended_t *ended;
    dispatch_ready_t *dispatch_ready;
    void *context;
    struct {
        step_id_t key;
        link_t *value;
    } * links;
    uv_process_t *launcher;
    channel_t *launcher_channel;
};

static link_t *link_new(holders_t *holders, const step_id_t *step) {
    link_t *link = NEW(link_t);
    *link = (link_t){.holders = holders, .step = *step};
    hmput(holders->links, *step, link);
    return link;
}

static void drop_unsent(link_t *link) {
    EACH(instruction, link->unsent) {
        instruction_clear(instruction);
    }
    arrfree(link->unsent);
}

static void link_destroy(link_t *link) {
    (void)hmdel(link->holders->links, link->step);
    channel_destroy(&link->channel);
    drop_unsent(link);
    free(link);
}

static void end_with_outcome(link_t *link, const outcome_t *outcome) {
    holders_t *holders = link->holders;
    link_destroy(link);
    holders->ended(holders->context, outcome);
}

static void on_dispatch(void *context, const void *record) {
    link_t *link = context;
    const dispatch_t *dispatch = record;
    if (dispatch->parcel.size || dispatch->inquiry.verb) {
        link->holders->dispatch_ready(link->holders->context, dispatch);
    } else if (dispatch->outcome.end_time_ms) {
        link->has_ended = true;
        link->holders->ended(link->holders->context, &dispatch->outcome);
    }
}

static void end_with_result(link_t *link, step_result_t result) {
    result.step = link->step;
    end_with_outcome(link, &(outcome_t){.result = result, .end_time_ms = clock_wall_ms()});
}

static void end_unlaunched(link_t *link, const char *cause) {
    AUTO_FREE char *host = program_host_name();
    AUTO_FREE char *failure = text_format("%s: %s", host, cause);
    end_with_result(link, (step_result_t){.exit_code = EXIT_FAILURE, .failure = failure, .node_fault = true});
}

static bool end_if_result_is_there(link_t *link) {
    AUTO_RECORD(outcome) outcome = {0};
    bool found = spool_read_outcome(&link->step, &outcome);
    if (found) {
        end_with_outcome(link, &outcome);
    }
    return found;
}

// Also called when a connection closes. If the holder died, its launcher keeps the socket listening until the step's
// orphans are dead too, so the new connection lasts until then.
static void follow(void *context) {
    link_t *link = context;
    if (link->has_ended) {
        link_destroy(link);
        return;
    }
    link->awaits_receipt = false;
    channel_destroy(&link->channel);
    if (end_if_result_is_there(link)) {
        return;
    }
    AUTO_FREE char *name = step_name(&link->step);
    int socket = spool_connect(&link->step);
    if (socket >= 0) {
        channel_handlers_t handlers = {dispatch_type(), on_dispatch, follow, link};
        link->channel = channel_new(link->holders->loop, socket, handlers);
        EACH(instruction, link->unsent) {
            channel_send(link->channel, instruction_type(), instruction);
        }
        drop_unsent(link);
    } else if (errno != ECONNREFUSED && errno != ENOENT) {
        log_warning("cannot reach the holder of step %s yet: %s", name, strerror(errno));
    } else if (!end_if_result_is_there(link)) { // it may have ended since the first look
        log_warning("the holder of step %s has gone without a result", name);
        end_with_result(link, (step_result_t){.stopped_by = STOP_NODE_FAILURE});
    }
}

// Backwards, as deleting from the map moves its last entry.
static void follow_unconnected(holders_t *holders, bool awaiting_receipt) {
    for (ptrdiff_t index = hmlen(holders->links) - 1; index >= 0; index--) {
        link_t *link = holders->links[index].value;
        if (!link->channel && link->awaits_receipt == awaiting_receipt) {
            follow(link);
        }
    }
}

static void on_receipt(void *context, const void *record) {
    holders_t *holders = context;
    const receipt_t *receipt = record;
    link_t *link = hmget(holders->links, receipt->step);
    if (link && receipt->failure) {
        end_unlaunched(link, receipt->failure);
    } else if (link) {
        follow(link);
    }
}

static void on_launcher_exit(uv_process_t *process, int64_t exit_code, int exit_signal) {
    holders_t *holders = process->data;
    log_error("the launcher has ended, with exit code %d and signal %d", (int)exit_code, exit_signal);
    spawn_release(&holders->launcher);
    channel_destroy(&holders->launcher_channel);
    follow_unconnected(holders, true);
}

// Its exit follows. Until then, whatever is sent to it counts among the steps that it never answered.
static void on_launcher_closed(void *context) {
    holders_t *holders = context;
    uv_process_kill(holders->launcher, SIGKILL);
}

static bool start_launcher(holders_t *holders, char **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0) {
        return fail(error, "cannot make a socket: %s", strerror(errno));
    }
    AUTO_FREE char *program = program_sibling(HOLDER_PROGRAM);
    AUTO_ARRAY int *descriptors = NULL;
    arrput(descriptors, ends[1]);             // LAUNCHER_CHANNEL
    arrput(descriptors, holders->spool_lock); // LAUNCHER_SPOOL_LOCK
    holders->launcher = spawn(holders->loop, program, NULL, descriptors, on_launcher_exit, error);
    close(ends[1]);
    if (!holders->launcher) {
        close(ends[0]);
        return false;
    }
    holders->launcher->data = holders;
    channel_handlers_t handlers = {receipt_type(), on_receipt, on_launcher_closed, holders};
    holders->launcher_channel = channel_new(holders->loop, ends[0], handlers);
    return true;
}

holders_t *holders_new(uv_loop_t *loop, int spool_lock, step_ended_t *ended, dispatch_ready_t *dispatch_ready,
                       void *context) {
    holders_t *holders = NEW(holders_t);
    *holders = (holders_t){
        .loop = loop, .spool_lock = spool_lock, .ended = ended, .dispatch_ready = dispatch_ready, .context = context};
    return holders;
}

void holders_destroy(holders_t **holders) {
    holders_t *closing = TAKE(*holders);
    if (!closing) {
        return;
    }
    while (hmlen(closing->links)) {
        link_destroy(closing->links[0].value);
    }
    hmfree(closing->links);
    channel_destroy(&closing->launcher_channel);
    spawn_release(&closing->launcher);
    free(closing);
}

void holders_launch(holders_t *holders, const assignment_t *assignment) {
    link_t *link = link_new(holders, &assignment->step);
    AUTO_FREE char *error = NULL;
    if (!holders->launcher && !start_launcher(holders, &error)) {
        end_unlaunched(link, error);
        return;
    }
    link->awaits_receipt = true;
    channel_send(holders->launcher_channel, assignment_type(), assignment);
}

void holders_attach(holders_t *holders, const step_id_t *step) {
    follow(link_new(holders, step));
}

void holders_forget(holders_t *holders, const step_id_t *step) {
    spool_forget(step);
    link_t *link = hmget(holders->links, *step);
    if (link) {
        link_destroy(link);
    }
}

void holders_instruct(holders_t *holders, const step_id_t *step, const instruction_t *instruction) {
    link_t *link = hmget(holders->links, *step);
    if (link && link->channel) {
        channel_send(link->channel, instruction_type(), instruction);
    } else if (link) {
        arrput(link->unsent, instruction_copy(instruction));
    }
}

static size_t backlog_bytes(const link_t *link) {
    size_t bytes = link->channel ? channel_backlog_bytes(link->channel) : 0;
    EACH(instruction, link->unsent) {
        bytes += instruction->parcel.size + KIB;
    }
    return bytes;
}

void holders_pass_parcel(holders_t *holders, const message_t *message) {
    AUTO_RECORD(parcel) parcel = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack_bounded(parcel_type(), message->body, MAX_REQUEST_ITEMS, &parcel, &error)) {
        return;
    }
    const link_t *link = hmget(holders->links, parcel.step);
    if (link && parcel.step.number != STEP_BATCH && backlog_bytes(link) < MAX_HOLDER_BACKLOG_BYTES) {
        instruction_t instruction = {
            .parcel = message->body, .sender = message->envelope.sender, .route = message->envelope.route};
        holders_instruct(holders, &parcel.step, &instruction);
    }
}

void holders_pass_inquiry(holders_t *holders, bytes_t packed_referral) {
    AUTO_RECORD(instruction) instruction = {0};
    step_id_t step = {0};
    AUTO_FREE char *error = NULL;
    if (!record_unpack(referral_type(), packed_referral, &instruction.inquiry, &error) ||
        !record_unpack(step_id_type(), instruction.inquiry.question, &step, &error)) {
        return;
    }
    const link_t *link = hmget(holders->links, step);
    if (link && link->channel && backlog_bytes(link) < MAX_HOLDER_BACKLOG_BYTES) {
        holders_instruct(holders, &step, &instruction);
    }
}

void holders_retry(holders_t *holders) {
    follow_unconnected(holders, false);
}
