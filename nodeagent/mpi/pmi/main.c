// jitney-pmi: the server of srun --mpi=pmi2.
#include <string.h>

#include "common/host/file.h"
#include "nodeagent/mpi/pmi/server.h"

// That a task or the link has gone shows when it is next read.
static void answer(void *context, int64_t local_rank, const char *text) {
    const mpi_world_t *world = context;
    file_write_descriptor((int)world->sockets[local_rank], text, strlen(text));
}

static void tell_srun(void *context, const note_t *note) {
    wire_send(MPI_LINK, note_type(), note);
}

int main(void) {
    AUTO_RECORD(mpi_world) world = {0};
    AUTO(wire_reader_clear) wire_reader_t link = {0};
    if (!mpi_world_read(&world, &link)) {
        return EXIT_FAILURE;
    }
    AUTO(pmi_server_destroy) pmi_server_t *server = pmi_server_new(&world, (pmi_effects_t){answer, tell_srun, &world});
    EACH(socket, world.sockets) {
        AUTO_RECORD(greeting) greeting = pmi_server_greeting(server, socket - world.sockets);
        wire_send((int)*socket, greeting_type(), &greeting);
    }
    mpi_serve(&world, &link, pmi_server_handlers(server));
    return EXIT_SUCCESS;
}
