// What passes between srun and the holder on each of its step's nodes. It crosses the brokers and the agent as parcels,
// any of which may be lost; common/bus/lane.h makes reliable lanes of them. The controller sees none of it.
#pragma once

#include "common/notation/file_pattern.h"
#include "common/protocol/mpi.h"
#include "common/protocol/step.h"

// Each has its own credit, so that input which nobody reads holds up no signal.
#define LANE_NAMES(E)                                                                      \
    E(LANE_CONTROL, "control") /* to the holder: commands, of which the first starts */    \
    E(LANE_TASKS, "tasks")     /* to the holder: input, empty at its end. Back: tidings */ \
    E(LANE_MPI, "mpi")         /* both ways, for the node's MPI server */
ENUMERATION(lane_name, LANE_NAMES);
enum { LANE_COUNT = LANE_MPI + 1 };

#define PARCEL_KINDS(E)                                   \
    E(PARCEL_DATA, "data")                                \
    E(PARCEL_PROBE, "probe")     /* asks for a receipt */ \
    E(PARCEL_RECEIPT, "receipt") /* says what has come, and gives credit */
ENUMERATION(parcel_kind, PARCEL_KINDS);

// The body of a message of the kind `stream`. The messages of a lane are numbered from 0 in each direction.
#define PARCEL_FIELDS(F)                                                                                      \
    F(RECORD(step_id), step, "Whose")                                                                         \
    F(ENUM(lane_name), lane, "Which")                                                                         \
    F(ENUM(parcel_kind), kind, "What it is")                                                                  \
    F(INT, number, "Of this message; in a probe, of the next to be sent; in a receipt, of the next expected") \
    F(INT, round, "How often the sender has gone back to send again. A receipt repeats the last that it saw") \
    F(INT, limit, "In a receipt: messages below this number may be sent")                                     \
    F(BOOL, missing, "In a receipt: something of that round has been lost")                                   \
    F(BYTES, data, "The message")
RECORD_TYPE(parcel, PARCEL_FIELDS);

enum { TASK_IO_PIECE_BYTES = 64 * 1024 }; // the most input or output in one message

#define WINDOW_SIZE_FIELDS(F) F(INT, rows, "Of a terminal") F(INT, columns, "Likewise")
RECORD_TYPE(window_size, WINDOW_SIZE_FIELDS);

// Where one of the tasks' three streams leads.
#define CONDUIT_KINDS(E)                                                \
    E(CONDUIT_ALL, "all")   /* every task's, to srun */                 \
    E(CONDUIT_ONE, "one")   /* one task's; the others have /dev/null */ \
    E(CONDUIT_NONE, "none") /* /dev/null */                             \
    E(CONDUIT_FILE, "file") /* a file that each task opens on its node */
ENUMERATION(conduit_kind, CONDUIT_KINDS);

#define CONDUIT_FIELDS(F)                \
    F(ENUM(conduit_kind), kind, "Where") \
    F(INT, rank, "For one")              \
    F(TEXT, pattern, "For file")
RECORD_TYPE(conduit, CONDUIT_FIELDS);

static inline bool conduit_reaches_srun(const conduit_t *conduit, int64_t rank) {
    return conduit->kind == CONDUIT_ALL || (conduit->kind == CONDUIT_ONE && conduit->rank == rank);
}

#define TASK_PROGRAM_FIELDS(F) F(TEXTS, words, "Its name and its arguments")
RECORD_TYPE(task_program, TASK_PROGRAM_FIELDS);

// What one node is to run. Private, like a script.
#define TASK_PLAN_FIELDS(F)                                                                 \
    F(RECORDS(task_program), programs, "One for all of the node's tasks, or one for each")  \
    F(RECORD(job_context), context, "What they inherit")                                    \
    F(TEXT, search_path, "srun's PATH, for programs of tasks that are given none")          \
    F(BOOL, needs_work_dir, "--chdir named it, so /tmp will not do instead")                \
    F(RECORD(conduit), input, "Standard input")                                             \
    F(RECORD(conduit), output, "Standard output")                                           \
    F(RECORD(conduit), errors, "Standard error")                                            \
    F(RECORD(pattern_facts), facts, "For the names of files")                               \
    F(BOOL, append, "Keep what output files hold")                                          \
    F(BOOL, unbuffered, "Output for srun goes to a terminal, where libc flushes each line") \
    F(BOOL, terminal, "--pty: a terminal stands for task 0's three streams")                \
    F(RECORD(window_size), window, "That terminal's")                                       \
    F(RECORD(mpi_plan), mpi, "For the node's MPI server")                                   \
    F(TEXT, task_prolog, "--task-prolog")                                                   \
    F(TEXT, task_epilog, "--task-epilog")
RECORD_TYPE(task_plan, TASK_PLAN_FIELDS);

#define TASK_COMMAND_KINDS(E)                                                   \
    E(TASKS_OTHER, "other")                                                     \
    E(TASKS_START, "start")                                                     \
    E(TASKS_SIGNAL, "signal")                                                   \
    E(TASKS_CANCEL, "cancel") /* as scancel does; with `signal` set, at once */ \
    E(TASKS_RESIZE, "resize")
ENUMERATION(task_command_kind, TASK_COMMAND_KINDS);

#define TASK_COMMAND_FIELDS(F)                     \
    F(ENUM(task_command_kind), kind, "What to do") \
    F(RECORD(task_plan), plan, "For start")        \
    F(INT, signal, "For signal and cancel")        \
    F(RECORD(window_size), window, "For resize")
RECORD_TYPE(task_command, TASK_COMMAND_FIELDS);

#define TIDING_KINDS(E)                                                       \
    E(TIDING_OTHER, "other")                                                  \
    E(TIDING_OUTPUT, "output")                                                \
    E(TIDING_ERRORS, "errors")                                                \
    E(TIDING_EXIT, "exit")                 /* a task has ended */             \
    E(TIDING_REMARK, "remark")             /* a line of the holder's own */   \
    E(TIDING_INPUT_CLOSED, "input_closed") /* no task there reads any more */ \
    E(TIDING_END, "end")                   /* the last */
ENUMERATION(tiding_kind, TIDING_KINDS);

#define TIDING_FIELDS(F)                            \
    F(ENUM(tiding_kind), kind, "What it tells")     \
    F(INT, rank, "For output, errors and exit")     \
    F(BYTES, data, "For output, errors and remark") \
    F(INT, exit_code, "For exit")                   \
    F(INT, exit_signal, "For exit")                 \
    F(ENUM(stop_cause), stopped_by, "For exit: why the step had been told to stop by then")
RECORD_TYPE(tiding, TIDING_FIELDS);
