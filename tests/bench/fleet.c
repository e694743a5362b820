// Many pretend agents in one process, each with a connection of its own. It takes commands on standard input, a
// character each, and ends with it:
//
//     h   hold: steps run until further notice, as they do at the start
//     t   trickle: one of them ends every TURN_MS
//     e   end them all, and each new one as it comes
//     w   print how many agents are welcome to the controller
#include <sys/epoll.h>
#include <unistd.h>
#include <zmq.h>

#include "common/command/options.h"
#include "common/host/clock.h"
#include "common/host/cluster_dir.h"
#include "common/host/log.h"
#include "common/notation/hostlist.h"
#include "tests/bench/host_keys.h"
#include "tests/bench/pretender.h"

// A second is cut into turns, so that the agents' reports are spread over it as those of separate hosts are.
enum { TURN_MS = 20, TURNS = 1000 / TURN_MS, EVENTS_AT_ONCE = 256 };

typedef struct {
    char *dir;
    char *nodes;
    bool remote;
} arguments_t;

static const option_t options[] = {
    {0, "dir", "DIR", "the head's folder", option_set_text, .offset = offsetof(arguments_t, dir)},
    {0, "nodes", "HOSTS", "be the agents of these", option_set_text, .offset = offsetof(arguments_t, nodes)},
    {0, "curve", NULL, "dial the head's port, not its ipc socket", option_set_flag,
     .offset = offsetof(arguments_t, remote)},
};

static const command_line_t command_line = {
    .program = "fleet",
    .summary = "Pretends to be many nodes' agents.",
    .options = options,
    .option_count = COUNT_OF(options),
};

typedef struct {
    pretender_t *agents;
    void *zmq;
    void *monitor; // of the first agent's socket, which stands for all: monitors would double the descriptors
    int epoll;
    char mode;
    int64_t turn;
} fleet_t;

// A send can eat the edge of a socket's descriptor, so this follows each.
static void attend(const fleet_t *fleet, pretender_t *agent) {
    pretender_listen(agent, fleet->mode != 'e');
}

static void watch(const fleet_t *fleet, int descriptor, pretender_t *agent) {
    epoll_ctl(fleet->epoll, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN, .data.ptr = agent});
}

static void greet_all(fleet_t *fleet) {
    EACH(agent, fleet->agents) {
        pretender_greet(agent);
        attend(fleet, agent);
    }
}

static bool connect_all(fleet_t *fleet, const arguments_t *arguments, char **error) {
    AUTO_TEXTS char **names = NULL;
    AUTO(host_keys_clear) host_keys_t keys = {0};
    AUTO_FREE char *endpoint = cluster_dir_endpoint(arguments->dir, REQUEST_SOCKET, error);
    if (!endpoint || !hostlist_expand(arguments->nodes, &names, error) ||
        (arguments->remote && !host_keys_enrol(arguments->dir, names, &keys, error))) {
        return false;
    }
    zmq_ctx_set(fleet->zmq, ZMQ_MAX_SOCKETS, (int)arrlen(names) + 2);
    EACH(name, names) {
        pretender_t agent = {.node = text_copy(*name), .remote = arguments->remote, .seconds = (name - names) / TURNS};
        agent.socket =
            agent.remote ? host_keys_dial(&keys, name - names, fleet->zmq) : bus_socket_new(fleet->zmq, ZMQ_DEALER);
        if (!agent.remote) {
            bus_socket_name_randomly(agent.socket);
            zmq_connect(agent.socket, endpoint);
        }
        arrput(fleet->agents, agent);
    }
    EACH(agent, fleet->agents) {
        int descriptor = -1;
        zmq_getsockopt(agent->socket, ZMQ_FD, &descriptor, &(size_t){sizeof descriptor});
        watch(fleet, descriptor, agent);
    }
    if (!fleet->agents) {
        return fail(error, "--nodes names none");
    }
    fleet->monitor = socket_monitor_new(fleet->zmq, fleet->agents[0].socket, ZMQ_EVENT_DISCONNECTED);
    return true;
}

static void take_turn(fleet_t *fleet) {
    ptrdiff_t count = arrlen(fleet->agents);
    if (socket_monitor_receive(fleet->monitor)) {
        greet_all(fleet);
    }
    for (ptrdiff_t index = ++fleet->turn % TURNS; index < count; index += TURNS) {
        if (pretender_tick(&fleet->agents[index])) {
            attend(fleet, &fleet->agents[index]);
        }
    }
    for (ptrdiff_t tried = 0; fleet->mode == 't' && tried < count; tried++) {
        pretender_t *agent = &fleet->agents[(fleet->turn + tried) % count];
        if (pretender_end_steps(agent, 1)) {
            attend(fleet, agent);
            break;
        }
    }
}

// False at the end of the input.
static bool take_command(fleet_t *fleet) {
    char command = 0;
    if (read(STDIN_FILENO, &command, 1) != 1) {
        return false;
    }
    if (command != 'w') {
        fleet->mode = command;
    }
    int welcome = 0;
    EACH(agent, fleet->agents) {
        if (command == 'e') {
            pretender_end_steps(agent, INT64_MAX);
            attend(fleet, agent);
        }
        welcome += agent->last_order > 0;
    }
    if (command == 'w') {
        dprintf(STDOUT_FILENO, "%d\n", welcome);
    }
    return true;
}

static void serve(fleet_t *fleet) {
    watch(fleet, STDIN_FILENO, NULL);
    greet_all(fleet);
    for (int64_t next_turn_ms = clock_steady_ms();;) {
        struct epoll_event events[EVENTS_AT_ONCE];
        int count = epoll_wait(fleet->epoll, events, EVENTS_AT_ONCE, (int)MAX(0, next_turn_ms - clock_steady_ms()));
        for (int index = 0; index < count; index++) {
            if (events[index].data.ptr) {
                attend(fleet, events[index].data.ptr);
            } else if (!take_command(fleet)) {
                return;
            }
        }
        for (int64_t now_ms = clock_steady_ms(); next_turn_ms <= now_ms; next_turn_ms += TURN_MS) {
            take_turn(fleet);
        }
    }
}

int main(int argc, char **argv) {
    arguments_t arguments = {0};
    options_parse_or_exit(&command_line, argc, argv, &arguments);
    AUTO_FREE char *dir = arguments.dir;
    AUTO_FREE char *nodes = arguments.nodes;
    AUTO_FREE char *error = NULL;
    fleet_t fleet = {.zmq = memory_check(zmq_ctx_new()), .epoll = epoll_create1(EPOLL_CLOEXEC), .mode = 'h'};
    if (!dir || !nodes || !connect_all(&fleet, &arguments, &error)) {
        log_error("%s", text_or(error, "--dir and --nodes are required"));
        return EXIT_FAILURE;
    }
    serve(&fleet);
    EACH(agent, fleet.agents) {
        pretender_clear(agent);
    }
    arrfree(fleet.agents);
    return EXIT_SUCCESS;
}
