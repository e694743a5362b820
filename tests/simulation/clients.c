#include "tests/simulation/clients.h"

#include <inttypes.h>

#include "tests/simulation/network.h"

enum { RESEND_MS = 700, TIMEOUT_MS = 10000 };

typedef struct {
    int64_t key;
    caller_t caller;
    const verb_t *verb;
    bytes_t body;
    int64_t deadline_ms; // on the steady clock
    int copies;
} command_t;

struct clients {
    command_t *commands; // a hash map
    int64_t last_key;
    int64_t last_change_deadline_ms;
};

static const problem_t unknown_outcome = {.code = PROBLEM_TIMED_OUT, .message = "the outcome is unknown"};

static void finish(simulation_t *simulation, int64_t key, bytes_t reply, const problem_t *problem) {
    command_t command = hmgets(simulation->clients->commands, key);
    (void)hmdel(simulation->clients->commands, key);
    if (command.verb->changes) {
        trace(simulation, "request %" PRId64 " (%s): %s", key, command.verb->name,
              problem ? problem_cause(problem) : "done");
    }
    bytes_free(&command.body);
    if (command.caller.answered) {
        command.caller.answered(simulation, command.caller.tag, reply, problem);
    }
}

// The deadline is stamped as the head's broker would stamp it.
static void send_copy(simulation_t *simulation, const happening_t *happening) {
    command_t *command = hmgetp_null(simulation->clients->commands, happening->life);
    if (!command) {
        return;
    }
    int64_t left_ms = command->deadline_ms - simulation->steady_ms;
    if (left_ms <= 0) {
        finish(simulation, command->key, EMPTY_BODY, &unknown_outcome);
        return;
    }
    const caller_t *caller = &command->caller;
    AUTO_FREE char *key = text_format("%" PRId64, command->key);
    envelope_t envelope = {
        .kind = MESSAGE_REQUEST,
        .verb = (char *)command->verb->name,
        .key = key,
        .sender = {.role = caller->uid ? ROLE_USER : ROLE_ADMIN,
                   .uid = caller->uid,
                   .gid = caller->uid,
                   .pid = caller->pid},
        .deadline_ms = head_wall_ms(simulation) + left_ms,
    };
    command->copies += network_send(simulation, PARTY_CLIENTS, PARTY_HEAD, &envelope, command->body);
    after(simulation, RESEND_MS, *happening);
}

void clients_ask(simulation_t *simulation, caller_t caller, const verb_t *verb, const void *request) {
    struct clients *clients = simulation->clients;
    command_t command = {++clients->last_key,
                         caller,
                         verb,
                         record_pack(verb->request(), request),
                         simulation->steady_ms + TIMEOUT_MS,
                         0};
    hmputs(clients->commands, command);
    clients->last_change_deadline_ms = verb->changes ? command.deadline_ms : clients->last_change_deadline_ms;
    after(simulation, 0, (happening_t){.act = send_copy, .party = PARTY_CLIENTS, .life = command.key});
}

void clients_receive(simulation_t *simulation, const message_t *reply) {
    const problem_t *problem = &reply->envelope.problem;
    int64_t key = strtoll(reply->envelope.key, NULL, 10);
    const command_t *command = hmgetp_null(simulation->clients->commands, key);
    if (command && problem->code == PROBLEM_NOT_STORED && command->copies > 1) { // as common/bus/client.c has it
        finish(simulation, key, EMPTY_BODY, &unknown_outcome);
    } else if (command && problem->code != PROBLEM_UNREACHABLE) {
        finish(simulation, key, reply->body, problem_is_set(problem) ? problem : NULL);
    }
}

bool clients_may_change_things(const simulation_t *simulation) {
    return simulation->steady_ms <= simulation->clients->last_change_deadline_ms;
}

void clients_create(simulation_t *simulation) {
    simulation->clients = NEW(struct clients);
}

void clients_destroy(simulation_t *simulation) {
    struct clients *clients = TAKE(simulation->clients);
    for (ptrdiff_t index = 0; index < hmlen(clients->commands); index++) {
        bytes_free(&clients->commands[index].body);
    }
    hmfree(clients->commands);
    free(clients);
}
