#include "cli/srun/session.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/job/interrupts.h"
#include "cli/job/voice.h"
#include "cli/srun/brief_io.h"
#include "common/host/clock.h"

enum {
    LONGEST_POLL_MS = 250, // nothing tells srun that it has been brought to the foreground, or that --wait is over
    CONTROLLER_PATIENCE_MS = 10000, // once all output is here, srun waits this long for the step's end to be stored
};

static void session_clear(session_t *session) {
    client_set_sideline(session->tenancy->client, (client_sideline_t){0});
    terminal_restore(&session->terminal);
    plan_clear(&session->plan);
    crew_clear(&session->crew);
    exchange_destroy(&session->exchange);
    outlet_clear(&session->outlet);
    step_news_clear(&session->news);
    arrfree(session->has_exited);
    arrfree(session->failures);
}

static void say(session_t *session, const char *lead, const char *text) {
    AUTO_FREE char *printable = text_printable(text_or(text, ""));
    AUTO_FREE char *line = text_format("%s%s%s", lead, printable, session->terminal.is_raw ? "\r\n" : "\n");
    outlet_put(&session->outlet, STDERR_FILENO, line, strlen(line));
}

void session_inform(session_t *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    if (!session->options->job.quiet) {
        say(session, "srun: ", text);
    }
}

void session_complain(session_t *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    say(session, "srun: error: ", text);
}

static void end_lines(session_t *session, int64_t rank) {
    lines_end(&session->plan.lines[rank].output, &session->outlet);
    lines_end(&session->plan.lines[rank].errors, &session->outlet);
}

static void take_tiding(session_t *session, hand_t *hand, const tiding_t *tiding) {
    if (tiding->rank < 0 || tiding->rank >= arrlen(session->plan.lines)) {
        return;
    }
    task_lines_t *task = &session->plan.lines[tiding->rank];
    if (tiding->kind == TIDING_OUTPUT || tiding->kind == TIDING_ERRORS) {
        lines_add(tiding->kind == TIDING_OUTPUT ? &task->output : &task->errors, &session->outlet, tiding->data);
    } else if (tiding->kind == TIDING_EXIT) {
        verdict_take_exit(session, tiding);
        exchange_note_exit(session->exchange, tiding->rank, tiding->exit_code || tiding->exit_signal);
    } else if (tiding->kind == TIDING_REMARK) {
        say(session, "slurmstepd: error: ", tiding->data.data);
    } else if (tiding->kind == TIDING_INPUT_CLOSED) {
        hand->wants_input = false;
    } else if (tiding->kind == TIDING_END) {
        hand->wants_input = false;
        hand->is_done = true;
        EACH(rank, hand->part->ranks) {
            end_lines(session, *rank);
        }
    }
}

// Returns whether it had anything to say.
static bool hear_hand(session_t *session, hand_t *hand) {
    bool has_spoken = false;
    for (bytes_t message; !outlet_is_full(&session->outlet) && lane_take(&hand->lanes[LANE_TASKS], &message);) {
        AUTO_RECORD(tiding) tiding = {0};
        AUTO_FREE char *error = NULL;
        if (record_unpack(tiding_type(), message, &tiding, &error)) {
            take_tiding(session, hand, &tiding);
        }
        bytes_free(&message);
        has_spoken = true;
    }
    verdict_report(session, hand);
    return has_spoken;
}

// A reader that has left wants no more, as with SIGPIPE. Any other failure loses output, which must not pass for
// success.
static void write_output(session_t *session) {
    while (!outlet_write(&session->outlet)) {
        bool reader_has_left = errno == EPIPE;
        if (!reader_has_left) {
            session_complain(session, "cannot write the tasks' output: %s", strerror(errno));
        }
        session->status = MAX(session->status, reader_has_left ? exit_status_of(0, SIGPIPE) : EXIT_FAILURE);
        if (!session->ending && !crew_is_done(&session->crew)) {
            verdict_end_step(session);
        }
    }
}

// Until the outlet is stuck, or no node has more.
static void pass_output_on(session_t *session) {
    ptrdiff_t count = arrlen(session->crew.hands);
    for (bool has_more = true; has_more;) {
        ptrdiff_t first = session->turn;
        for (ptrdiff_t step = 0; step < count; step++) {
            if (hear_hand(session, &session->crew.hands[(first + step) % count])) {
                session->turn = (first + step + 1) % count;
            }
        }
        bool was_full = outlet_is_full(&session->outlet);
        write_output(session);
        has_more = was_full && !outlet_is_full(&session->outlet);
    }
}

static void pass_notes_on(session_t *session) {
    hand_t *hands = session->crew.hands;
    EACH(hand, hands) {
        for (bytes_t message; lane_take(&hand->lanes[LANE_MPI], &message); bytes_free(&message)) {
            exchange_hear(session->exchange, hand - hands, message);
        }
    }
    EACH(hand, hands) {
        lane_t *lane = &hand->lanes[LANE_MPI];
        for (bytes_t piece; lane_wants_more(lane) && exchange_take(session->exchange, hand - hands, &piece);) {
            lane_put(lane, piece);
        }
    }
    verdict_heed_mpi(session);
}

// The slowest node that still reads sets the pace.
static bool wants_input(const session_t *session) {
    bool is_wanted = false;
    EACH(hand, session->crew.hands) {
        if (hand->wants_input && !lane_has_room(&hand->lanes[LANE_TASKS])) {
            return false;
        }
        is_wanted |= hand->wants_input;
    }
    return is_wanted && !session->news.ended && !terminal_is_anothers(session->plan.input);
}

static void pass_input_on(session_t *session) {
    char piece[TASK_IO_PIECE_BYTES];
    ssize_t size = brief_read(session->plan.input, piece, sizeof piece);
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) {
        return;
    }
    EACH(hand, session->crew.hands) {
        if (hand->wants_input) {
            lane_put(&hand->lanes[LANE_TASKS], bytes_copy(piece, MAX(size, 0)));
            hand->wants_input = size > 0;
        }
    }
}

static bool is_tired_of_controller(session_t *session) {
    if (!session->done_time_ms && crew_is_done(&session->crew)) {
        session->done_time_ms = clock_steady_ms();
    }
    return session->done_time_ms && clock_steady_ms() - session->done_time_ms > CONTROLLER_PATIENCE_MS;
}

// `sockets` may be NULL.
static void take_turn(session_t *session, const zmq_pollitem_t *sockets, int64_t timeout_ms) {
    enum { INTERRUPTS, INPUT, OUTPUT, FIRST_SOCKET };
    verdict_look_at_clock(session);
    pass_output_on(session);
    pass_notes_on(session);
    int64_t probe_ms = sockets ? crew_flush(&session->crew) : INT64_MAX;
    zmq_pollitem_t items[FIRST_SOCKET + 2] = {
        [INTERRUPTS] = {.fd = session->tenancy->interrupts, .events = ZMQ_POLLIN},
        [INPUT] = {.fd = wants_input(session) ? session->plan.input : -1, .events = ZMQ_POLLIN},
        [OUTPUT] = {.fd = outlet_next(&session->outlet), .events = ZMQ_POLLOUT},
    };
    if (sockets) {
        memcpy(&items[FIRST_SOCKET], sockets, 2 * sizeof *sockets);
    } else if (items[OUTPUT].fd < 0) {
        return;
    }
    timeout_ms = MIN(MIN(timeout_ms, LONGEST_POLL_MS), MAX(probe_ms - clock_steady_ms(), 0));
    zmq_poll(items, sockets ? COUNT_OF(items) : FIRST_SOCKET, timeout_ms);
    for (int signal; items[INTERRUPTS].revents && (signal = interrupts_take(session->tenancy->interrupts));) {
        verdict_take_signal(session, signal);
    }
    if (items[INPUT].revents) {
        pass_input_on(session);
    }
}

static bool wait_for_controller(void *context, const zmq_pollitem_t sockets[2], int64_t timeout_ms) {
    session_t *session = context;
    take_turn(session, sockets, timeout_ms);
    return session->ending != ENDING_UNSEEN && !is_tired_of_controller(session);
}

static void take_parcel(void *context, message_t *message) {
    crew_hear(&((session_t *)context)->crew, message);
}

static void start(session_t *session) {
    session->crew = crew_new(session->tenancy->client, &session->grant->step);
    size_t task_count = arrlenu(session->plan.lines);
    session->exchange = exchange_new(arrlen(session->crew.hands), (int64_t)task_count);
    memset(arraddnptr(session->has_exited, task_count), false, task_count);
    EACH(hand, session->crew.hands) {
        AUTO_RECORD(task_command) command = {TASKS_START, .plan = plan_for_node(&session->plan, hand->part)};
        verdict_tell_of_launch(session, hand);
        hand_command(hand, &command);
        EACH(rank, hand->part->ranks) {
            hand->wants_input |= conduit_reaches_srun(&command.plan.input, *rank);
        }
    }
    if (session->plan.common.terminal) {
        terminal_make_raw(&session->terminal);
    }
}

// The tasks' input and output flow while srun waits for the controller's word that the step has ended.
static void follow(session_t *session, problem_t *problem) {
    client_t *client = session->tenancy->client;
    client_set_sideline(client, (client_sideline_t){wait_for_controller, take_parcel, .context = session});
    while (!session->news.ended) {
        step_wait_t wait = {session->crew.step, session->news.stopped_by};
        AUTO_RECORD(step_news) news = {0};
        if (!client_await(client, &verb_step_await, &wait, &news, problem)) {
            break;
        }
        AUTO_RECORD(step_news) before = session->news;
        session->news = TAKE(news);
        verdict_take_news(session, &before);
    }
    session->news.ended = true;
}

static void finish_writing(session_t *session) {
    do {
        take_turn(session, NULL, INT64_MAX);
    } while (outlet_next(&session->outlet) >= 0 && session->ending != ENDING_UNSEEN);
}

// For nodes that did not say their last: they have failed, or were told to stop before they heard from srun.
static void account_for_the_silent(session_t *session, const problem_t *problem) {
    for (ptrdiff_t rank = 0; rank < arrlen(session->plan.lines); rank++) {
        end_lines(session, rank);
    }
    if (session->ending == ENDING_UNSEEN) {
        session->status = MAX(session->status, exit_status_of(0, session->tenancy->signal));
    } else if (problem_is_set(problem)) {
        session_complain(session, "lost track of the step: %s", problem_cause(problem));
    } else if (session->news.failure) {
        session_complain(session, "%s", session->news.failure);
    } else {
        session_complain(session, "Job step aborted: not all of its nodes have told how their tasks ended");
    }
    session->status = MAX(MAX(session->status, session->news.exit_status), EXIT_FAILURE);
}

// Its holders have been told of no program, so they end at once.
static int withdraw(session_t *session, const char *error) {
    const step_t *step = &session->grant->step;
    AUTO_RECORD(step_cancel) request = {.job = text_format("%" PRId64, step->job_id), .number = step->number};
    AUTO_RECORD(problem) problem = {0};
    AUTO_RECORD(step_news) news = {0};
    step_wait_t wait = {step_id_of_tasks(step), STOP_CANCEL};
    int status = voice_failure("srun", error);
    if (client_step_cancel(session->tenancy->client, &request, NULL, &problem)) {
        client_step_await(session->tenancy->client, &wait, &news, &problem);
    }
    return status;
}

int session_run(const srun_options_t *options, const step_grant_t *grant, tenancy_t *tenancy) {
    AUTO(session_clear) session_t session = {.options = options, .grant = grant, .tenancy = tenancy};
    AUTO_FREE char *error = NULL;
    if (!plan_make(&session.plan, options, grant, &error)) {
        return withdraw(&session, error);
    }
    AUTO_RECORD(problem) problem = {0};
    start(&session);
    follow(&session, &problem);
    finish_writing(&session);
    if (!crew_is_done(&session.crew) || outlet_next(&session.outlet) >= 0) {
        account_for_the_silent(&session, &problem);
        finish_writing(&session);
    }
    if (exchange_abort_status(session.exchange)) {
        return (int)exchange_abort_status(session.exchange);
    }
    bool was_cut_short = session.news.failure && !session.status;
    return (int)(was_cut_short ? MAX(session.news.exit_status, EXIT_FAILURE) : session.status);
}
