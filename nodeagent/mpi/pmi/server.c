#include "nodeagent/mpi/pmi/server.h"

#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "nodeagent/mpi/pmi/dialect.h"
#include "nodeagent/mpi/pmi/mapping.h"

#define MAPPING_KEY "PMI_process_mapping"
#define LONGEST_VALUE "1024" // as clients are told; theirs are fixed buffers
enum { LONGEST_MAPPING_BYTES = 1023 };

typedef struct {
    char *key;
    char *value;
} entry_t;

typedef struct {
    pmi_server_t *server;
    int64_t local_rank;
    dialect_t dialect;
    char *pending;  // a growing array
    char **command; // the last, which may be waiting for its answer
    char *answer_name;
    bool is_at_barrier;
    bool awaits_attribute;
    bool has_joined;
    bool has_finalized;
} task_t;

struct pmi_server {
    const mpi_world_t *world;
    pmi_effects_t effects;
    task_t *tasks;
    char *size;
    entry_t *space;
    entry_t *node_attributes;
    entry_t *job_attributes;
    char *news; // what has been put here since the last barrier: a growing array of keys and values, each with its NUL
    int64_t arrived;
};

static void entries_put(entry_t **entries, const char *key, const char *value) {
    char *copy = text_copy(value);
    free(shget(*entries, key));
    shput(*entries, key, copy);
}

static void entries_free(entry_t **entries) {
    for (ptrdiff_t index = 0; index < shlen(*entries); index++) {
        free((*entries)[index].value);
    }
    shfree(*entries);
}

// Without a mapping, MPICH's ranks compare their hosts' names.
pmi_server_t *pmi_server_new(const mpi_world_t *world, pmi_effects_t effects) {
    pmi_server_t *server = NEW(pmi_server_t);
    *server = (pmi_server_t){world, effects, .size = text_format("%td", arrlen(world->plan.task_nodes))};
    for (ptrdiff_t local_rank = 0; local_rank < arrlen(world->ranks); local_rank++) {
        arrput(server->tasks, ((task_t){.server = server, .local_rank = local_rank}));
    }
    sh_new_arena(server->space);
    sh_new_arena(server->node_attributes);
    sh_new_arena(server->job_attributes);
    entries_put(&server->job_attributes, "universeSize", server->size);
    AUTO_FREE char *mapping = pmi_mapping(world->plan.task_nodes);
    if (strlen(mapping) <= LONGEST_MAPPING_BYTES) {
        entries_put(&server->space, MAPPING_KEY, mapping);
        entries_put(&server->job_attributes, MAPPING_KEY, mapping);
    }
    return server;
}

void pmi_server_destroy(pmi_server_t **server) {
    AUTO_FREE pmi_server_t *closing = TAKE(*server);
    EACH(task, closing->tasks) {
        arrfree(task->pending);
        free(task->answer_name);
        texts_free(&task->command);
    }
    arrfree(closing->tasks);
    free(closing->size);
    entries_free(&closing->space);
    entries_free(&closing->node_attributes);
    entries_free(&closing->job_attributes);
    arrfree(closing->news);
}

greeting_t pmi_server_greeting(const pmi_server_t *server, int64_t local_rank) {
    greeting_t greeting = {.socket_variable = text_copy("PMI_FD")};
    arrput(greeting.variables, text_format("PMI_RANK=%" PRId64, server->world->ranks[local_rank]));
    arrput(greeting.variables, text_format("PMI_SIZE=%s", server->size));
    arrput(greeting.variables, text_format("PMI_JOBID=%s", server->world->name));
    return greeting;
}

static const char *argument(const task_t *task, const char *key) {
    return text_or(pmi_command_value(task->command, key), "");
}

static void send_answer(const task_t *task, const char *const *words) {
    const pmi_effects_t *effects = &task->server->effects;
    AUTO_FREE char *text = pmi_command_write(task->dialect, words);
    effects->answer(effects->context, task->local_rank, text);
}

// A client with threads tells its answers apart by thrid.
#define ANSWER(task, ...)                                                   \
    send_answer(task, (const char *[]){"cmd", (task)->answer_name, "thrid", \
                                       pmi_command_value((task)->command, "thrid"), __VA_ARGS__, NULL})
#define SUCCESS "rc", "0"

static void tell_of(const task_t *task, note_t note) {
    const pmi_server_t *server = task->server;
    note.rank = server->world->ranks[task->local_rank];
    server->effects.tell_srun(server->effects.context, &note);
}

static void abort_for(const task_t *task, const char *cause) {
    tell_of(task, (note_t){.kind = NOTE_ABORT, .status = EXIT_FAILURE, .text = (char *)cause});
}

static void on_init(task_t *task) {
    bool is_second = text_equal(argument(task, "pmi_version"), "2");
    ANSWER(task, SUCCESS, "pmi_version", is_second ? "2" : "1", "pmi_subversion", is_second ? "0" : "1");
    task->dialect = is_second ? PMI_2 : PMI_1;
    task->has_finalized = false;
}

static void on_full_init(task_t *task) {
    AUTO_FREE char *rank = text_format("%" PRId64, task->server->world->ranks[task->local_rank]);
    ANSWER(task, SUCCESS, "pmi-version", "2", "pmi-subversion", "0", "rank", rank, "size", task->server->size, "appnum",
           "0", "debugged", "FALSE", "pmiverbose", "FALSE");
}

static void on_get_maxes(task_t *task) {
    ANSWER(task, SUCCESS, "kvsname_max", "256", "keylen_max", "64", "vallen_max", LONGEST_VALUE);
}

static void on_get_application(task_t *task) {
    ANSWER(task, SUCCESS, "appnum", "0");
}

static void on_get_name(task_t *task) {
    ANSWER(task, SUCCESS, task->dialect == PMI_1 ? "kvsname" : "jobid", task->server->world->name);
}

static void on_get_size(task_t *task) {
    ANSWER(task, SUCCESS, "size", task->server->size);
}

static void on_put(task_t *task) {
    pmi_server_t *server = task->server;
    const char *parts[] = {argument(task, "key"), argument(task, "value")};
    if (arrlen(server->news) > MAX_MPI_GATHER_BYTES) {
        abort_for(task, "it has put too much since the last barrier");
        return;
    }
    entries_put(&server->space, parts[0], parts[1]);
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        size_t size = strlen(parts[part]) + 1;
        memcpy(arraddnptr(server->news, size), parts[part], size);
    }
    ANSWER(task, SUCCESS);
}

static void answer_from(const task_t *task, entry_t *entries) {
    const char *value = shget(entries, argument(task, "key"));
    if (task->dialect == PMI_1) {
        ANSWER(task, "rc", value ? "0" : "-1", "msg", value ? "success" : "key_not_found", "value", value);
    } else {
        ANSWER(task, SUCCESS, "found", value ? "TRUE" : "FALSE", "value", value);
    }
}

static void on_get(task_t *task) {
    answer_from(task, task->server->space);
}

static void on_get_job_attribute(task_t *task) {
    answer_from(task, task->server->job_attributes);
}

static void on_get_node_attribute(task_t *task) {
    pmi_server_t *server = task->server;
    task->awaits_attribute =
        strcasecmp(argument(task, "wait"), "TRUE") == 0 && !shget(server->node_attributes, argument(task, "key"));
    if (!task->awaits_attribute) {
        answer_from(task, server->node_attributes);
    }
}

static void on_put_node_attribute(task_t *task) {
    entries_put(&task->server->node_attributes, argument(task, "key"), argument(task, "value"));
    ANSWER(task, SUCCESS);
    EACH(other, task->server->tasks) {
        if (other->awaits_attribute) {
            on_get_node_attribute(other);
        }
    }
}

static void on_barrier(task_t *task) {
    pmi_server_t *server = task->server;
    if (!task->has_joined) {
        task->has_joined = true;
        tell_of(task, (note_t){.kind = NOTE_JOINED});
    }
    task->is_at_barrier = true;
    if (++server->arrived == arrlen(server->tasks)) {
        tell_of(task, (note_t){.kind = NOTE_GATHER, .data = {server->news, arrlenu(server->news)}});
        arrfree(server->news);
    }
}

// A task may run one MPI program after another, and each starts in PMI-1.
static void on_finalize(task_t *task) {
    task->has_finalized = true;
    ANSWER(task, SUCCESS);
    task->dialect = PMI_1;
}

static void on_abort(task_t *task) {
    note_t note = {.kind = NOTE_ABORT, .text = (char *)pmi_command_value(task->command, "msg")};
    text_to_integer(argument(task, "exitcode"), INT32_MIN, INT32_MAX, &note.status);
    tell_of(task, note);
}

static void on_name_request(task_t *task) {
    ANSWER(task, "rc", "1", task->dialect == PMI_1 ? "msg" : "errmsg", "there_is_no_name_service");
}

static void on_spawn(task_t *task) {
    abort_for(task, "srun cannot serve MPI_Comm_spawn; start the program with mpiexec");
}

static const struct {
    const char *name;
    const char *answer_name;
    void (*handle)(task_t *task);
} commands[] = {
    // PMI-1
    {"init", "response_to_init", on_init},
    {"get_maxes", "maxes", on_get_maxes},
    {"get_appnum", "appnum", on_get_application},
    {"get_my_kvsname", "my_kvsname", on_get_name},
    {"get_universe_size", "universe_size", on_get_size},
    {"put", "put_result", on_put},
    {"get", "get_result", on_get},
    {"barrier_in", "barrier_out", on_barrier},
    {"publish_name", "publish_result", on_name_request},
    {"unpublish_name", "unpublish_result", on_name_request},
    {"lookup_name", "lookup_result", on_name_request},
    // Both
    {"finalize", "finalize_ack", on_finalize},
    {"abort", NULL, on_abort},
    {"spawn", NULL, on_spawn},
    // PMI-2, whose answers are all named after their commands
    {"fullinit", NULL, on_full_init},
    {"job-getid", NULL, on_get_name},
    {"kvs-put", NULL, on_put},
    {"kvs-get", NULL, on_get},
    {"kvs-fence", NULL, on_barrier},
    {"info-getjobattr", NULL, on_get_job_attribute},
    {"info-getnodeattr", NULL, on_get_node_attribute},
    {"info-putnodeattr", NULL, on_put_node_attribute},
    {"name-publish", NULL, on_name_request},
    {"name-unpublish", NULL, on_name_request},
    {"name-lookup", NULL, on_name_request},
};

static void obey(task_t *task) {
    const char *name = text_or(argument(task, "cmd"), argument(task, "mcmd"));
    for (size_t row = 0; row < COUNT_OF(commands); row++) {
        if (text_equal(commands[row].name, name)) {
            free(task->answer_name);
            task->answer_name =
                task->dialect == PMI_2 ? text_format("%s-response", name) : text_copy(commands[row].answer_name);
            commands[row].handle(task);
            return;
        }
    }
    AUTO_FREE char *cause = text_format("there is no PMI command '%.40s'", name);
    abort_for(task, cause);
}

// What a task says while it waits for an answer keeps until it has had that.
static void obey_pending(task_t *task) {
    AUTO_FREE char *error = NULL;
    char **command = NULL;
    while (!task->is_at_barrier && !task->awaits_attribute &&
           pmi_command_take(task->dialect, &task->pending, &command, &error)) {
        texts_free(&task->command);
        task->command = TAKE(command);
        obey(task);
    }
    if (error) {
        arrfree(task->pending);
        abort_for(task, error);
    }
}

static void hear_task(void *context, int64_t local_rank, bytes_t data) {
    task_t *task = &((pmi_server_t *)context)->tasks[local_rank];
    if (data.size) {
        memcpy(arraddnptr(task->pending, data.size), data.data, data.size);
        obey_pending(task);
    } else if (!task->has_finalized) {
        tell_of(task, (note_t){.kind = NOTE_DESERTED});
    }
}

static void heed(void *context, const note_t *note) {
    pmi_server_t *server = context;
    if (note->kind != NOTE_GATHER) {
        return;
    }
    for (size_t at = 0; at < note->data.size;) {
        const char *key = note->data.data + at;
        at += strlen(key) + 1;
        const char *value = at < note->data.size ? note->data.data + at : "";
        at += strlen(value) + 1;
        entries_put(&server->space, key, value);
    }
    server->arrived = 0;
    EACH(task, server->tasks) {
        if (TAKE(task->is_at_barrier)) {
            ANSWER(task, SUCCESS);
            obey_pending(task);
        }
    }
}

mpi_handlers_t pmi_server_handlers(pmi_server_t *server) {
    return (mpi_handlers_t){heed, hear_task, server};
}
