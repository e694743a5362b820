// What passes between a holder, the MPI server that it starts for a step, and the step's tasks; and what servers share.
//
// A server runs as the job's owner, among the step's processes. It reads the world from its link, greets each task, and
// serves until the link closes.
#pragma once

#include "common/host/wire_stream.h"
#include "common/protocol/mpi.h"

// The server's standard input is a socket, which its holder connects to srun.
enum { MPI_LINK = 0 };

// The first thing on the link.
#define MPI_WORLD_FIELDS(F)                                                                   \
    F(TEXT, name, "The step's, the same on every node")                                       \
    F(RECORD(mpi_plan), plan, "From srun")                                                    \
    F(INT, node, "Which of its nodes this is")                                                \
    F(INTS, ranks, "Those here, ascending. A task's position in this is its local rank")      \
    F(INTS, sockets, "For each, a descriptor that leads to it, and that closes when it ends") \
    F(TEXT, folder, "The server may make it, for temporary files. The holder removes it")
RECORD_TYPE(mpi_world, MPI_WORLD_FIELDS);

// The first thing on a task's socket. The holder's child takes it before it runs the task's program.
#define GREETING_FIELDS(F)                                                             \
    F(TEXTS, variables, "NAME=VALUE, for the task's environment")                      \
    F(TEXTS, defaults, "Likewise, unless it has them")                                 \
    F(TEXT, socket_variable, "The variable that tells the task of the socket, if any") \
    F(TEXT, failure, "Why the server cannot serve")
RECORD_TYPE(greeting, GREETING_FIELDS);

// `link` then holds what came after it. False, with a complaint, if this process was not started by a holder.
bool mpi_world_read(mpi_world_t *world, wire_reader_t *link);

typedef struct {
    void (*heed)(void *context, const note_t *note);
    void (*hear_task)(void *context, int64_t local_rank, bytes_t data); // empty, once, when the task has gone
    void *context;
} mpi_handlers_t;

// Returns when the link has closed, and with it every task has gone.
void mpi_serve(const mpi_world_t *world, wire_reader_t *link, mpi_handlers_t handlers);
