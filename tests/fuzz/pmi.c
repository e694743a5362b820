// What two ranks say to their PMI server. A | passes the word to the other rank, and ends any barrier that both are at.
#include <string.h>

#include "nodeagent/mpi/pmi/server.h"
#include "tests/fuzz/targets.h"

static void answer(void *context, int64_t local_rank, const char *text) {
    assert(text && (local_rank == 0 || local_rank == 1));
}

static void tell_srun(void *context, const note_t *note) {
    if (note->kind == NOTE_GATHER) {
        record_assign(note_type(), context, note);
    }
}

void fuzz_pmi(bytes_t input) {
    AUTO_RECORD(mpi_world) world = {.name = text_copy("step")};
    for (int64_t rank = 0; rank < 2; rank++) {
        arrput(world.plan.task_nodes, 0);
        arrput(world.ranks, rank);
    }
    AUTO_RECORD(note) told = {0};
    AUTO(pmi_server_destroy) pmi_server_t *server = pmi_server_new(&world, (pmi_effects_t){answer, tell_srun, &told});
    mpi_handlers_t handlers = pmi_server_handlers(server);
    char *end = input.data + input.size;
    int64_t rank = 0;
    for (char *piece = input.data; piece < end; rank = !rank) {
        char *stop = memchr(piece, '|', end - piece) ?: end;
        handlers.hear_task(handlers.context, rank, (bytes_t){piece, stop - piece});
        AUTO_RECORD(note) gathered = TAKE(told);
        handlers.heed(handlers.context, &gathered);
        piece = stop + 1;
    }
}
