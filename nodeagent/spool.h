// DIR/spool/NODE, which is the working folder of the agent, its launcher and the holders, since a socket's path must be
// short. A step has up to three files there, each named JOB.ATTEMPT.STEP.KIND:
//
//     socket         The claim. It is made before anything runs and stays until the step is forgotten, so a step runs
//                    at most once. It takes connections for as long as the step may have a process.
//     memory         What the step holds, while the job's limit is kept by sampling.
//     result         How the step ended, unless its holder could hand that over in person.
//
// Files are slow to make and to remove, so a holder keeps two for all of its steps, each named holder.PID.KIND:
//
//     door           Another name for its socket.
//     job            A folder with the batch script, slurm_script.
//
// Nothing is synced: only a reboot can lose these files, and that changes the incarnation.
#pragma once

#include <sys/types.h>

#include "nodeagent/wire.h"

// Makes the spool and changes to it.
bool spool_enter(const char *dir, const char *node, char **error);

// Returns a descriptor that holds the right to make claims, or -1. An agent shares it with its launcher, so this waits
// until an earlier agent's launcher has claimed all that it was sent.
int spool_lock(char **error);

// A launcher marks its presence until it exits, so that `--stop-jobs` can see it go.
void spool_mark_launcher(void);
bool spool_has_launcher(void);

// A random name that lasts as long as the spool does.
char *spool_identity(char **error);

// Whether it lacks room for the largest script and a few results; or, on a tiny disk, has under a quarter free.
bool spool_is_full(void);

// Every claimed step, as a growing array. Files that belong to no claim and no holder are removed.
bool spool_recover(step_id_t **steps, char **error);

// The listening socket of a new claim, or -1 with errno set: to EADDRINUSE if the step is claimed already.
int spool_claim(const step_id_t *step);
bool spool_is_claimed(const step_id_t *step);

// Lets the socket of a holder's first claim serve for others; and makes such a claim, unless the step has one.
void spool_keep_socket(const step_id_t *first, pid_t holder);
bool spool_claim_for(pid_t holder, const step_id_t *step);

// A connection to the step's holder, or -1 with errno set: to ECONNREFUSED or ENOENT if it has none.
int spool_connect(const step_id_t *step);

// For a holder: writes the script for the job's owner alone to read and run.
bool spool_write_script(const assignment_t *assignment, char **error);
char *spool_script_path(const assignment_t *assignment);
void spool_drop_script(pid_t holder);

bool spool_write_outcome(const outcome_t *outcome, char **error);
bool spool_read_outcome(const step_id_t *step, outcome_t *outcome);

typedef struct {
    int64_t kilobytes;
    bool is_exact; // else it may be too much
} posted_memory_t;

// NULL takes the post down.
void spool_post_memory(const step_id_t *step, const posted_memory_t *memory);
// Those of the attempt's other steps, as a growing array.
posted_memory_t *spool_read_posted_memory(const step_id_t *step);

void spool_forget(const step_id_t *step);
void spool_forget_holder(pid_t holder);

// JOB.ATTEMPT.STEP
char *step_name(const step_id_t *step);
