// jitney-pmix: the server of srun --mpi=pmix. libpmix speaks to the tasks, on a thread of its own, and calls on this
// file for whatever concerns other nodes.
#include <inttypes.h>
#include <pthread.h>

#include "nodeagent/mpi/pmix/namespace.h"

// A fence, or a question about a rank, that awaits its note from srun.
typedef struct {
    note_kind_t kind;
    char *key;
    pmix_modex_cbfunc_t finish;
    void *context;
} errand_t;

// Static, since the library passes its callers no context.
static struct {
    mpi_world_t world;    // constant once the library runs
    pthread_mutex_t lock; // for the rest, and for writing to the link
    errand_t *errands;    // oldest first
    int64_t question_count;
    bool *has_finalized; // by rank
} host = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void tell_srun(note_t note) {
    pthread_mutex_lock(&host.lock);
    wire_send(MPI_LINK, note_type(), &note);
    pthread_mutex_unlock(&host.lock);
}

// Takes the errand's key.
static void send_errand(errand_t errand, note_t note) {
    pthread_mutex_lock(&host.lock);
    note.key = errand.key = errand.key ? errand.key : text_format("%" PRId64, host.question_count++);
    arrput(host.errands, errand);
    wire_send(MPI_LINK, note_type(), &note);
    pthread_mutex_unlock(&host.lock);
}

static void finish_errand(const note_t *note) {
    errand_t found = {0};
    pthread_mutex_lock(&host.lock);
    for (ptrdiff_t index = 0; !found.key && index < arrlen(host.errands); index++) {
        if (host.errands[index].kind == note->kind && text_equal(host.errands[index].key, note->key)) {
            found = host.errands[index];
            arrdel(host.errands, index);
        }
    }
    pthread_mutex_unlock(&host.lock);
    if (found.key) {
        bytes_t data = bytes_copy(note->data.data, note->data.size);
        found.finish((pmix_status_t)note->status, data.data, data.size, found.context, free, data.data);
        free(found.key);
    }
}

static bool is_rank(const pmix_proc_t *process) {
    return text_equal(process->nspace, host.world.name) && process->rank < arrlenu(host.world.plan.task_nodes);
}

static pmix_status_t set_finalized(const pmix_proc_t *process, bool has_finalized) {
    pthread_mutex_lock(&host.lock);
    if (is_rank(process)) {
        host.has_finalized[process->rank] = has_finalized;
    }
    pthread_mutex_unlock(&host.lock);
    return PMIX_OPERATION_SUCCEEDED;
}

static pmix_status_t on_connected(const pmix_proc_t *process, void *object, pmix_op_cbfunc_t finish, void *context) {
    tell_srun((note_t){.kind = NOTE_JOINED, .rank = process->rank});
    return set_finalized(process, false);
}

static pmix_status_t on_finalized(const pmix_proc_t *process, void *object, pmix_op_cbfunc_t finish, void *context) {
    return set_finalized(process, true);
}

// It is never finished: the rank waits until srun has it killed with the others.
static pmix_status_t on_abort(const pmix_proc_t *process, void *object, int status, const char *message,
                              pmix_proc_t victims[], size_t victim_count, pmix_op_cbfunc_t finish, void *context) {
    tell_srun((note_t){.kind = NOTE_ABORT,
                       .rank = process->rank,
                       .status = status,
                       .text = text_equal(message, "N/A") ? NULL : (char *)message});
    return PMIX_SUCCESS;
}

static int compare_ranks(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

// A fence is known by its ranks, or as that of all.
static pmix_status_t on_fence(const pmix_proc_t processes[], size_t count, const pmix_info_t wishes[],
                              size_t wish_count, char *data, size_t size, pmix_modex_cbfunc_t finish, void *context) {
    AUTO_ARRAY int64_t *ranks = NULL;
    for (size_t index = 0; index < count; index++) {
        if (processes[index].rank == PMIX_RANK_WILDCARD && text_equal(processes[index].nspace, host.world.name)) {
            arrfree(ranks);
            break;
        }
        if (!is_rank(&processes[index])) {
            return PMIX_ERR_NOT_FOUND;
        }
        arrput(ranks, processes[index].rank);
    }
    array_sort(ranks, compare_ranks);
    char *key = text_copy("ranks");
    AUTO_ARRAY int64_t *nodes = NULL;
    EACH(rank, ranks) {
        text_append(&key, " %" PRId64, *rank);
        arrput(nodes, host.world.plan.task_nodes[*rank]);
    }
    send_errand((errand_t){NOTE_GATHER, key, finish, context},
                (note_t){.kind = NOTE_GATHER, .nodes = nodes, .data = {data, size}});
    return PMIX_SUCCESS;
}

// For what a rank on another node has published, where no fence has collected it.
static pmix_status_t on_question(const pmix_proc_t *process, const pmix_info_t wishes[], size_t wish_count,
                                 pmix_modex_cbfunc_t finish, void *context) {
    if (!is_rank(process)) {
        return PMIX_ERR_NOT_FOUND;
    }
    send_errand((errand_t){NOTE_ANSWER, NULL, finish, context},
                (note_t){.kind = NOTE_ASK, .node = host.world.plan.task_nodes[process->rank], .rank = process->rank});
    return PMIX_SUCCESS;
}

// Takes `context`, the question.
static void send_answer(pmix_status_t status, char *data, size_t size, void *context) {
    AUTO_FREE note_t *question = context;
    tell_srun((note_t){
        .kind = NOTE_ANSWER, .key = question->key, .node = question->node, .status = status, .data = {data, size}});
    note_clear(question);
}

static void answer(const note_t *note) {
    note_t *question = NEW(note_t);
    *question = note_copy(note);
    pmix_proc_t process = namespace_process(&host.world, (pmix_rank_t)note->rank);
    pmix_status_t status = PMIx_server_dmodex_request(&process, send_answer, question);
    if (status != PMIX_SUCCESS) {
        send_answer(status, NULL, 0, question);
    }
}

// The library takes over the removal of a rank's files itself, but only from a host that has this.
static pmix_status_t on_job_control(const pmix_proc_t *asker, const pmix_proc_t targets[], size_t target_count,
                                    const pmix_info_t wishes[], size_t wish_count, pmix_info_cbfunc_t finish,
                                    void *context) {
    return PMIX_ERR_NOT_SUPPORTED;
}

static void heed(void *context, const note_t *note) {
    if (note->kind == NOTE_ASK) {
        answer(note);
    } else {
        finish_errand(note);
    }
}

static void hear_task(void *context, int64_t local_rank, bytes_t data) {
    int64_t rank = host.world.ranks[local_rank];
    pthread_mutex_lock(&host.lock);
    bool has_deserted = !data.size && !host.has_finalized[rank];
    pthread_mutex_unlock(&host.lock);
    if (has_deserted) {
        tell_srun((note_t){.kind = NOTE_DESERTED, .rank = rank});
    }
}

int main(void) {
    AUTO(wire_reader_clear) wire_reader_t link = {0};
    if (!mpi_world_read(&host.world, &link)) {
        return EXIT_FAILURE;
    }
    host.has_finalized = memory_allocate(arrlen(host.world.plan.task_nodes) * sizeof *host.has_finalized);
    pmix_server_module_t module = {
        .client_connected = on_connected,
        .client_finalized = on_finalized,
        .abort = on_abort,
        .fence_nb = on_fence,
        .direct_modex = on_question,
        .job_control = on_job_control,
    };
    AUTO_FREE char *error = NULL;
    bool is_open = namespace_open(&host.world, &module, &error);
    EACH(socket, host.world.sockets) {
        AUTO_RECORD(greeting)
        greeting = is_open ? namespace_greeting(&host.world, socket - host.world.sockets)
                           : (greeting_t){.failure = text_copy(error)};
        wire_send((int)*socket, greeting_type(), &greeting);
    }
    mpi_serve(&host.world, &link, (mpi_handlers_t){heed, hear_task, NULL});
    if (is_open) {
        PMIx_server_finalize();
    }
    return EXIT_SUCCESS;
}
