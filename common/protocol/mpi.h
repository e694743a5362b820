// How the ranks of an MPI step find each other. On each node a server speaks to the MPI library. The servers speak to
// srun in notes, framed on a stream that their holders carry unread.
#pragma once

#include "common/record/record.h"

// Nodes are counted from 0 within the step.
#define MPI_PLAN_FIELDS(F)                                                          \
    F(TEXT, type, "pmi2 or pmix; empty, like the rest, for a step without servers") \
    F(TEXTS, nodes, "The step's")                                                   \
    F(INTS, task_nodes, "For each rank, its node")
RECORD_TYPE(mpi_plan, MPI_PLAN_FIELDS);

#define NOTE_KINDS(E)                                                                                               \
    E(NOTE_OTHER, "other")                                                                                          \
    E(NOTE_JOINED, "joined")     /* `rank` counts on all the others from now on */                                  \
    E(NOTE_DESERTED, "deserted") /* `rank` has gone without MPI_Finalize */                                         \
    E(NOTE_GATHER, "gather") /* a node's part; once all of `nodes` have sent one, each gets them all, end to end */ \
    E(NOTE_ASK, "ask")       /* passed on to `node`, as is the next; it arrives with the sender there */            \
    E(NOTE_ANSWER, "answer")                                                                                        \
    E(NOTE_ABORT, "abort") /* ends every task */
ENUMERATION(note_kind, NOTE_KINDS);

#define NOTE_FIELDS(F)                                                                 \
    F(ENUM(note_kind), kind, "What it is")                                             \
    F(TEXT, key, "Tells one gathering, or one question, from those under way with it") \
    F(INTS, nodes, "For gather: those that take part; empty for all")                  \
    F(INT, node, "For ask and answer")                                                 \
    F(INT, rank, "That it is about")                                                   \
    F(INT, status, "For answer: the server's own. For abort: srun's exit status")      \
    F(TEXT, text, "For abort: why")                                                    \
    F(BYTES, data, "For gather and answer")
RECORD_TYPE(note, NOTE_FIELDS);

typedef struct {
    const char *name;    // as in --mpi and MpiDefault
    const char *program; // the server, beside Jitney's other programs; NULL for none
} mpi_type_t;

#define MPI_TYPE_LIST "list" // in the place of a type, asks for mpi_type_list

// Empty is "none", and a version such as pmix_v4 is dropped. NULL if there is no such type.
const mpi_type_t *mpi_type_find(const char *name);
// Whether it can be used on this host. The error says why not.
bool mpi_type_check(const char *name, char **error);
// What --mpi=list prints.
char *mpi_type_list(void);
