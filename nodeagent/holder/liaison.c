#include "nodeagent/holder/liaison.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/host/program.h"
#include "common/host/random.h"
#include "nodeagent/holder/child.h"
#include "nodeagent/holder/environment.h"
#include "nodeagent/holder/job_files.h"
#include "nodeagent/holder/owner.h"
#include "nodeagent/mpi/world.h"

#define FOLDER_IN_MEMORY "/dev/shm"
#define FOLDER_ON_DISK "/tmp"
enum { MOST_OPEN_FOLDERS = 16, REMOVAL_PATIENCE_MS = 10000 };

struct liaison {
    const assignment_t *assignment;
    lane_t *lane;
    char *folder;
    pid_t server;
    int link;          // or -1
    int *task_sockets; // by local rank; -1 once taken
    bytes_t unwritten; // for the server
    size_t written_bytes;
};

static bool make_sockets(int ends[2], char **error) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
           fail(error, "cannot make a socket for MPI: %s", strerror(errno));
}

// The signals that the step gets are for its tasks. The program is opened first, since the owner may have no way to it.
static _Noreturn void become_server(const assignment_t *assignment, const mpi_world_t *world, int link) {
    close(signals_divert());
    job_files_detach();
    dup2(link, MPI_LINK);
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    EACH(socket, world->sockets) {
        fcntl((int)*socket, F_SETFD, 0);
    }
    char *path = program_sibling(mpi_type_find(world->plan.type)->program);
    int program = open(path, O_PATH | O_CLOEXEC);
    char *error = NULL;
    owner_drop_daemon_allowances(assignment);
    program_raise_descriptor_limit();
    if (owner_become(&assignment->launch, assignment->groups, &error) && chdir("/") == 0) {
        fexecve(program, (char *[]){path, NULL}, (char *[]){NULL});
    }
    _exit(EXIT_FAILURE);
}

static bool fork_server(liaison_t *liaison, supervisor_t *supervisor, mpi_world_t *world, char **error) {
    int ends[2];
    while (arrlen(world->sockets) < arrlen(world->ranks) && make_sockets(ends, error)) {
        arrput(liaison->task_sockets, ends[0]);
        arrput(world->sockets, ends[1]);
    }
    if (arrlen(world->sockets) == arrlen(world->ranks) && make_sockets(ends, error)) {
        liaison->link = ends[0];
        liaison->server = supervisor_fork(supervisor, error);
        if (liaison->server == 0) {
            become_server(liaison->assignment, world, ends[1]);
        }
        close(ends[1]);
    }
    EACH(socket, world->sockets) {
        close((int)*socket);
    }
    liaison->unwritten = wire_frame(mpi_world_type(), world);
    arrfree(world->sockets);
    return liaison->server > 0;
}

bool liaison_start(liaison_t **liaison, tether_t *tether, const mpi_plan_t *plan, char **error) {
    if (!mpi_type_check(plan->type, error)) {
        return false;
    }
    if (!mpi_type_find(plan->type)->program) {
        return true;
    }
    const assignment_t *assignment = tether->assignment;
    AUTO_FREE char *unique = random_name();
    AUTO_FREE char *name = text_format("jitney.%" PRId64 ".%" PRId64, assignment->step.job_id, assignment->step.number);
    const char *parent = access(FOLDER_IN_MEMORY, W_OK) == 0 ? FOLDER_IN_MEMORY : FOLDER_ON_DISK;
    *liaison = NEW(liaison_t);
    **liaison =
        (liaison_t){assignment, &tether->lanes[LANE_MPI], text_format("%s/%s.%s", parent, name, unique), .link = -1};
    mpi_world_t world = {
        .name = name,
        .plan = *plan,
        .node = assignment->launch.tasks.node_index,
        .ranks = assignment->launch.tasks.ranks,
        .folder = (*liaison)->folder,
    };
    return fork_server(*liaison, tether->supervisor, &world, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    remove(path);
    return 0;
}

// What is in it is the owner's work, so this is done with the owner's rights.
static void remove_folder(const liaison_t *liaison) {
    pid_t remover = access(liaison->folder, F_OK) == 0 ? fork() : -1;
    if (remover == 0) {
        char *error = NULL;
        if (owner_become(&liaison->assignment->launch, liaison->assignment->groups, &error)) {
            nftw(liaison->folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
        }
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (remover > 0 && !child_wait(remover, clock_steady_ms() + REMOVAL_PATIENCE_MS, &status)) {
        kill(remover, SIGKILL);
    }
}

static void close_link(liaison_t *liaison) {
    if (liaison->link >= 0) {
        close(liaison->link);
        liaison->link = -1;
    }
}

void liaison_destroy(liaison_t **liaison) {
    AUTO_FREE liaison_t *closing = TAKE(*liaison);
    if (!closing) {
        return;
    }
    close_link(closing);
    EACH(socket, closing->task_sockets) {
        if (*socket >= 0) {
            close(*socket);
        }
    }
    remove_folder(closing);
    arrfree(closing->task_sockets);
    bytes_free(&closing->unwritten);
    free(closing->folder);
}

int liaison_take_socket(liaison_t *liaison, int64_t local_rank) {
    if (!liaison) {
        return -1;
    }
    int socket = liaison->task_sockets[local_rank];
    liaison->task_sockets[local_rank] = -1;
    return socket;
}

static void set_variables(char *const *variables, bool replaces) {
    EACH(variable, variables) {
        const char *equals = strchrnul(*variable, '=');
        AUTO_FREE char *name = text_copy_part(*variable, equals - *variable);
        setenv(name, equals + (*equals == '='), replaces);
    }
}

bool liaison_enter(int socket, char **error) {
    AUTO(wire_reader_clear) wire_reader_t reader = {0};
    AUTO_RECORD(greeting) greeting = {0};
    while (!wire_reader_take(&reader, greeting_type(), &greeting, error)) {
        if (*error || !wire_reader_fill(&reader, socket)) {
            return fail(error, "the MPI server has not started");
        }
    }
    set_variables(greeting.variables, true);
    set_variables(greeting.defaults, false);
    if (greeting.socket_variable) {
        environment_set_number(greeting.socket_variable, socket);
    }
    return !greeting.failure || fail(error, "%s", greeting.failure);
}

static bool may_read(const liaison_t *liaison) {
    return liaison->link >= 0 && lane_wants_more(liaison->lane);
}

void liaison_watch(const liaison_t *liaison, struct pollfd **watched) {
    if (liaison && liaison->link >= 0) {
        short events = (short)((may_read(liaison) ? POLLIN : 0) | (liaison->unwritten.size ? POLLOUT : 0));
        arrput(*watched, ((struct pollfd){events ? liaison->link : -1, events, 0}));
    }
}

// What a server that has gone cannot take is dropped.
static void write_to_server(liaison_t *liaison) {
    while (liaison->unwritten.size || lane_take(liaison->lane, &liaison->unwritten)) {
        size_t left = liaison->unwritten.size - liaison->written_bytes;
        ssize_t size =
            send(liaison->link, liaison->unwritten.data + liaison->written_bytes, left, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size < 0 && errno == EAGAIN) {
            return;
        }
        liaison->written_bytes += size < 0 ? left : (size_t)size;
        if (liaison->written_bytes == liaison->unwritten.size) {
            bytes_free(&liaison->unwritten);
            liaison->written_bytes = 0;
        }
    }
}

static void read_from_server(liaison_t *liaison) {
    while (may_read(liaison)) {
        char piece[TASK_IO_PIECE_BYTES];
        ssize_t size = recv(liaison->link, piece, sizeof piece, MSG_DONTWAIT);
        if (size > 0) {
            lane_put(liaison->lane, bytes_copy(piece, size));
        } else if (size < 0 && errno == EAGAIN) {
            return;
        } else {
            close_link(liaison);
        }
    }
}

void liaison_move(liaison_t *liaison) {
    if (liaison) {
        write_to_server(liaison);
        read_from_server(liaison);
    }
}

// SIGKILL comes to the whole step.
void liaison_note_reaped(liaison_t *liaison, pid_t child, int status, char **failure) {
    if (!liaison || child != liaison->server) {
        return;
    }
    liaison->server = 0;
    if (status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) {
        AUTO_FREE char *end = child_describe_end(status);
        text_replace_formatted(failure, "the MPI server on %s %s", liaison->assignment->node, end);
    }
}

bool liaison_wind_up(liaison_t *liaison) {
    if (liaison && liaison->link >= 0) {
        shutdown(liaison->link, SHUT_WR);
    }
    return !liaison || liaison->link < 0;
}
