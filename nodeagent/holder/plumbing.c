#include "nodeagent/holder/plumbing.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/limits.h"

enum { STREAM_COUNT = 3 };

typedef struct {
    int64_t rank;
    int ends[STREAM_COUNT];  // the holder's, or -1
    int place[STREAM_COUNT]; // of each among those watched, or -1
    int64_t input_offset;    // how much it has been given
    tiding_t exit;           // of the kind TIDING_EXIT while that is still to be told
    int last_reads;          // of its two outputs, how many have been emptied since it ended
} hookup_t;

struct plumbing {
    tether_t *tether;
    const task_plan_t *plan;
    hookup_t *hookups;
    ptrdiff_t turn; // whose output is read first, so that no task starves the others of credit

    char *input;          // what some task has still to be given, as a growing array
    int64_t input_offset; // of its first byte
    bool input_has_ended;
    bool has_told_of_closed_input;
};

static void close_end(int *end) {
    if (*end >= 0) {
        close(*end);
        *end = -1;
    }
}

void task_streams_close(task_streams_t *streams) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        close_end(&streams->ends[stream]);
    }
}

plumbing_t *plumbing_new(tether_t *tether, const task_plan_t *plan) {
    plumbing_t *plumbing = NEW(plumbing_t);
    *plumbing = (plumbing_t){.tether = tether, .plan = plan};
    return plumbing;
}

void plumbing_destroy(plumbing_t **plumbing) {
    plumbing_t *closing = TAKE(*plumbing);
    if (!closing) {
        return;
    }
    EACH(hookup, closing->hookups) {
        for (int stream = 0; stream < STREAM_COUNT; stream++) {
            close_end(&hookup->ends[stream]);
        }
    }
    arrfree(closing->hookups);
    arrfree(closing->input);
    free(closing);
}

// The task's end is made its owner's, or the task could not open /dev/stdout.
static bool hand_out(const plumbing_t *plumbing, int own_end, int task_end) {
    uid_t owner = plumbing->tether->assignment->launch.uid;
    return fcntl(own_end, F_SETFL, O_NONBLOCK) == 0 && (owner == geteuid() || fchown(task_end, owner, -1) == 0);
}

static bool make_pipe(const plumbing_t *plumbing, int stream, int *own_end, int *task_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0) {
        return false;
    }
    *own_end = ends[stream == STDIN_FILENO];
    *task_end = ends[stream != STDIN_FILENO];
    return hand_out(plumbing, *own_end, *task_end);
}

static bool make_terminal(const plumbing_t *plumbing, int *own_end, int *task_end) {
    return openpty(own_end, task_end, NULL, NULL, NULL) == 0 && fcntl(*own_end, F_SETFD, FD_CLOEXEC) == 0 &&
           fcntl(*task_end, F_SETFD, FD_CLOEXEC) == 0 && hand_out(plumbing, *own_end, *task_end);
}

// It changes no byte on the way.
static bool make_plain_terminal(const plumbing_t *plumbing, int *own_end, int *task_end) {
    struct termios modes;
    if (!make_terminal(plumbing, own_end, task_end) || tcgetattr(*task_end, &modes) < 0) {
        return false;
    }
    cfmakeraw(&modes);
    return tcsetattr(*task_end, TCSANOW, &modes) == 0;
}

static bool connect_terminal(plumbing_t *plumbing, hookup_t *hookup, task_streams_t *streams) {
    if (!make_terminal(plumbing, &hookup->ends[STDOUT_FILENO], &streams->ends[STDOUT_FILENO])) {
        return false;
    }
    hookup->ends[STDIN_FILENO] = fcntl(hookup->ends[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    streams->ends[STDIN_FILENO] = fcntl(streams->ends[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    streams->ends[STDERR_FILENO] = fcntl(streams->ends[STDOUT_FILENO], F_DUPFD_CLOEXEC, 0);
    plumbing_resize(plumbing, &plumbing->plan->window);
    return hookup->ends[STDIN_FILENO] >= 0 && streams->ends[STDIN_FILENO] >= 0 && streams->ends[STDERR_FILENO] >= 0;
}

static bool connect_streams(const plumbing_t *plumbing, hookup_t *hookup, task_streams_t *streams) {
    const task_plan_t *plan = plumbing->plan;
    const conduit_t *conduits[] = {&plan->input, &plan->output, &plan->errors};
    bool good = true;
    for (int stream = 0; good && stream < STREAM_COUNT; stream++) {
        if (conduit_reaches_srun(conduits[stream], hookup->rank)) {
            good = stream == STDOUT_FILENO && plan->unbuffered
                       ? make_plain_terminal(plumbing, &hookup->ends[stream], &streams->ends[stream])
                       : make_pipe(plumbing, stream, &hookup->ends[stream], &streams->ends[stream]);
        }
    }
    return good;
}

bool plumbing_connect(plumbing_t *plumbing, int64_t rank, task_streams_t *streams, char **error) {
    arrput(plumbing->hookups, ((hookup_t){.rank = rank, .ends = {-1, -1, -1}, .place = {-1, -1, -1}}));
    hookup_t *hookup = &arrlast(plumbing->hookups);
    *streams = (task_streams_t){{-1, -1, -1}};
    bool good = plumbing->plan->terminal && rank == 0 ? connect_terminal(plumbing, hookup, streams)
                                                      : connect_streams(plumbing, hookup, streams);
    return good || fail(error, "cannot make a task's pipes or terminal: %s", strerror(errno));
}

// NULL if --pty has none on this node.
static hookup_t *terminal_of(plumbing_t *plumbing) {
    return plumbing->plan->terminal && plumbing->hookups && plumbing->hookups[0].rank == 0 ? plumbing->hookups : NULL;
}

void plumbing_resize(plumbing_t *plumbing, const window_size_t *window) {
    const hookup_t *hookup = terminal_of(plumbing);
    if (hookup) {
        ioctl(hookup->ends[STDOUT_FILENO], TIOCSWINSZ,
              &(struct winsize){.ws_row = window->rows, .ws_col = window->columns});
    }
}

void plumbing_hang_up(plumbing_t *plumbing) {
    hookup_t *hookup = terminal_of(plumbing);
    if (hookup) {
        close_end(&hookup->ends[STDIN_FILENO]);
        close_end(&hookup->ends[STDOUT_FILENO]);
    }
}

static lane_t *lane_of(const plumbing_t *plumbing) {
    return &plumbing->tether->lanes[LANE_TASKS];
}

static int64_t input_end(const plumbing_t *plumbing) {
    return plumbing->input_offset + arrlen(plumbing->input);
}

// More is taken when the fastest task wants it, or one on another node may, so that those which never read hold the
// others up only in the end.
static void take_input(plumbing_t *plumbing) {
    int64_t slowest = input_end(plumbing);
    int64_t fastest = -1;
    EACH(hookup, plumbing->hookups) {
        if (hookup->ends[STDIN_FILENO] >= 0) {
            slowest = MIN(slowest, hookup->input_offset);
            fastest = MAX(fastest, hookup->input_offset);
        }
    }
    if (slowest > plumbing->input_offset && slowest - plumbing->input_offset >= arrlen(plumbing->input) / 2) {
        arrdeln(plumbing->input, 0, slowest - plumbing->input_offset);
        plumbing->input_offset = slowest;
    }
    if (fastest < 0 && !plumbing->has_told_of_closed_input && !plumbing->input_has_ended && lane_of(plumbing)->inbox) {
        plumbing->has_told_of_closed_input = true;
        tether_tell(plumbing->tether, (tiding_t){.kind = TIDING_INPUT_CLOSED});
    }
    bool is_shared =
        plumbing->plan->input.kind == CONDUIT_ALL && plumbing->tether->assignment->launch.tasks.node_count > 1;
    for (bytes_t piece; fastest >= 0 && (is_shared || fastest == input_end(plumbing)) &&
                        input_end(plumbing) - slowest < MAX_UNREAD_INPUT_BYTES && lane_take(lane_of(plumbing), &piece);
         bytes_free(&piece)) {
        plumbing->input_has_ended = piece.size == 0;
        if (piece.size) {
            memcpy(arraddnptr(plumbing->input, piece.size), piece.data, piece.size);
        }
    }
}

static void watch_end(hookup_t *hookup, int stream, short events, struct pollfd **watched) {
    hookup->place[stream] = hookup->ends[stream] >= 0 && events ? (int)arrlen(*watched) : -1;
    if (hookup->place[stream] >= 0) {
        arrput(*watched, ((struct pollfd){hookup->ends[stream], events, 0}));
    }
}

// Returns whether anything was read. A terminal ends with EIO.
static bool read_output(plumbing_t *plumbing, hookup_t *hookup, int stream) {
    char piece[TASK_IO_PIECE_BYTES];
    ssize_t size = hookup->ends[stream] < 0 ? 0 : read(hookup->ends[stream], piece, sizeof piece);
    if (size > 0) {
        tiding_kind_t kind = stream == STDOUT_FILENO ? TIDING_OUTPUT : TIDING_ERRORS;
        tether_tell(plumbing->tether, (tiding_t){.kind = kind, .rank = hookup->rank, .data = {piece, size}});
    } else if (size == 0 || errno != EAGAIN) {
        close_end(&hookup->ends[stream]);
    }
    return size > 0;
}

// One read takes all that a pipe holds. What the task's children write later follows the news of its end.
static void tell_exits(plumbing_t *plumbing) {
    EACH(hookup, plumbing->hookups) {
        while (hookup->exit.kind == TIDING_EXIT && lane_has_room(lane_of(plumbing))) {
            if (hookup->last_reads == STDERR_FILENO) {
                tether_tell(plumbing->tether, TAKE(hookup->exit));
            } else {
                read_output(plumbing, hookup, ++hookup->last_reads);
            }
        }
    }
}

void plumbing_watch(plumbing_t *plumbing, struct pollfd **watched) {
    take_input(plumbing);
    tell_exits(plumbing);
    short output_events = lane_has_room(lane_of(plumbing)) ? POLLIN : 0;
    EACH(hookup, plumbing->hookups) {
        bool is_behind = hookup->input_offset < input_end(plumbing);
        if (!is_behind && plumbing->input_has_ended) {
            close_end(&hookup->ends[STDIN_FILENO]);
        }
        watch_end(hookup, STDIN_FILENO, is_behind ? POLLOUT : 0, watched);
        watch_end(hookup, STDOUT_FILENO, output_events, watched);
        watch_end(hookup, STDERR_FILENO, output_events, watched);
    }
}

static void write_input(const plumbing_t *plumbing, hookup_t *hookup) {
    ssize_t size = write(hookup->ends[STDIN_FILENO], plumbing->input + (hookup->input_offset - plumbing->input_offset),
                         input_end(plumbing) - hookup->input_offset);
    if (size >= 0) {
        hookup->input_offset += size;
    } else if (errno != EAGAIN) {
        close_end(&hookup->ends[STDIN_FILENO]);
    }
}

// The events of an end that is open and was watched; else none.
static int events_of(const hookup_t *hookup, int stream, const struct pollfd *watched) {
    return hookup->place[stream] >= 0 && hookup->ends[stream] >= 0 ? watched[hookup->place[stream]].revents : 0;
}

void plumbing_move(plumbing_t *plumbing, const struct pollfd *watched) {
    ptrdiff_t count = arrlen(plumbing->hookups);
    ptrdiff_t first = plumbing->turn;
    for (ptrdiff_t step = 0; step < count; step++) {
        hookup_t *hookup = &plumbing->hookups[(first + step) % count];
        int input_events = events_of(hookup, STDIN_FILENO, watched);
        if (input_events & (POLLERR | POLLHUP)) {
            close_end(&hookup->ends[STDIN_FILENO]);
        } else if (input_events) {
            write_input(plumbing, hookup);
        }
        bool has_turn = lane_has_room(lane_of(plumbing));
        for (int stream = STDOUT_FILENO; has_turn && stream <= STDERR_FILENO; stream++) {
            if (events_of(hookup, stream, watched) && read_output(plumbing, hookup, stream)) {
                plumbing->turn = first + step + 1;
            }
        }
    }
}

void plumbing_tell_exit(plumbing_t *plumbing, int64_t local_rank, tiding_t exit) {
    plumbing->hookups[local_rank].exit = exit;
    close_end(&plumbing->hookups[local_rank].ends[STDIN_FILENO]);
}

// A pipe that is empty and still open has been handed to a process outside the step, which is not waited for.
bool plumbing_drain(plumbing_t *plumbing) {
    EACH(hookup, plumbing->hookups) {
        for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
            while (hookup->ends[stream] >= 0 && lane_has_room(lane_of(plumbing))) {
                if (!read_output(plumbing, hookup, stream)) {
                    close_end(&hookup->ends[stream]);
                }
            }
        }
    }
    tell_exits(plumbing);
    return lane_has_room(lane_of(plumbing));
}
