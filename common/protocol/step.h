// Steps: the tasks that one srun starts within a job's allocation. Times are as in a job.
#pragma once

#include "common/protocol/job.h"

// An agent runs a step once, however often it is told to.
#define STEP_ID_FIELDS(F)                       \
    F(INT, job_id, "The job")                   \
    F(INT, attempt, "Its restarts at the time") \
    F(INT, number, "As in a job's steps")
RECORD_TYPE(step_id, STEP_ID_FIELDS);

#define DISTRIBUTIONS(E)                                                         \
    E(DISTRIBUTE_BLOCK, "block")         /* neighbouring ranks share a node */   \
    E(DISTRIBUTE_CYCLIC, "cyclic")       /* one to each node in turn */          \
    E(DISTRIBUTE_PLANE, "plane")         /* `plane_size` to each node in turn */ \
    E(DISTRIBUTE_ARBITRARY, "arbitrary") /* `task_nodes` names the node of each */
ENUMERATION(distribution, DISTRIBUTIONS);

// What only a step can ask for.
#define STEP_WISHES_FIELDS(F)                                                                               \
    F(BOOL, exact, "--exact: only the CPUs that its tasks need, and not all that the job has on its nodes") \
    F(BOOL, overlap, "--overlap: it claims nothing, and so waits for no other step")                        \
    F(BOOL, interactive, "It is salloc's shell on the job's first node")                                    \
    F(BOOL, sole, "Its srun asked for the job, which ends with it")                                         \
    F(BOOL, preserve_counts, "--preserve-env: SLURM_NTASKS and SLURM_NNODES stay the job's")                \
    F(INT, first_node, "--relative: the job's nodes before this one are left out")                          \
    F(ENUM(distribution), distribution, "--distribution")                                                   \
    F(INT, plane_size, "For plane")                                                                         \
    F(BOOL, pack, "Each node is filled before the next gets a second task")                                 \
    F(TEXTS, task_nodes, "For arbitrary")                                                                   \
    F(TEXT, cpu_bind, "--cpu-bind")                                                                         \
    F(TEXT, gpu_bind, "--gpu-bind")                                                                         \
    F(TEXT, mpi, "--mpi; empty for MpiDefault")
RECORD_TYPE(step_wishes, STEP_WISHES_FIELDS);

// A step on one of its nodes.
#define STEP_PART_FIELDS(F)                                                                                            \
    F(RECORD(share), share, "What it may use of the job's share. It is released when its last process there has gone") \
    F(INTS, ranks, "Of its tasks there, ascending")                                                                    \
    F(TEXT, incarnation, "The node's, when the step was sent there")                                                   \
    F(BOOL, cut_short, "It was stopped or lost there before its tasks had ended")                                      \
    F(RECORD(usage), usage, "Once it is released")
RECORD_TYPE(step_part, STEP_PART_FIELDS);

// The public record: stored, and the body of step.* events.
#define STEP_FIELDS(F)                                                                                    \
    F(INT, job_id, "The job")                                                                             \
    F(INT, attempt, "Its restarts at the time")                                                           \
    F(INT, number, "From 0 in each attempt; -1 for the batch script, -4 for salloc's shell")              \
    F(INT, array_job_id, "The job's array, if it is a task of one")                                       \
    F(INT, array_task, "Its index there")                                                                 \
    F(INT, uid, "The job's owner")                                                                        \
    F(TEXT, user, "Their name")                                                                           \
    F(TEXT, partition, "The job's")                                                                       \
    F(RECORD(job_request), request, "Name, command, counts, memory, nodes and time limit, as srun asked") \
    F(RECORD(step_wishes), wishes, "The rest of what it asked")                                           \
    F(RECORD(lease), lease, "Its srun; no longer held once that has gone")                                \
    F(RECORDS(step_part), parts, "In the order of the job's nodes")                                       \
    F(INT, cpus_per_task, "As asked, or as taken over from the job")                                      \
    F(ENUM(job_state), state, "RUNNING until every part is released")                                     \
    F(INT, start_time_ms, "When it was sent to its nodes")                                                \
    F(INT, job_run_time_ms, "How long the job had run by then: its clock stands while it is suspended")   \
    F(INT, end_time_ms, "When its last process went")                                                     \
    F(ENUM(stop_cause), stopped_by, "Why it was told to stop")                                            \
    F(INT, exit_code, "Of the task that ended worst")                                                     \
    F(INT, exit_signal, "Likewise")                                                                       \
    F(TEXT, failure, "Why it could not be launched or was lost, in a sentence")                           \
    F(RECORD(usage), usage, "Over the parts that are released")
RECORD_TYPE(step, STEP_FIELDS);

step_id_t step_id_of_tasks(const step_t *step);
bool step_ids_equal(step_id_t a, step_id_t b);

// "0", "batch", "interactive"
char *step_number_text(int64_t number);
bool step_number_parse(const char *text, int64_t *number);
// 7.0, 7_3.batch
char *step_name_for_commands(const step_t *step);

// NULL if the step has no tasks there.
step_part_t *step_find_part(const step_t *step, const char *node);
char *step_node_list(const step_t *step);
int64_t step_task_count(const step_t *step);
int64_t step_cpu_count(const step_t *step);

// Whether it asked for memory, or for generic resources, of its own. If not, it shares the job's with the other steps.
bool step_names_memory(const step_t *step);
bool step_names_gres(const step_t *step);

// Its cpus_per_task, with the threads that --threads-per-core and --ntasks-per-core leave idle in the job's `share`.
int64_t step_cpus_held_per_task(const step_t *step, const job_t *job, const share_t *share);

// A step of `job` that has nothing but its number and what it takes from the job.
step_t step_of_job(const job_t *job, int64_t number);

// The batch script of this attempt, seen as a step. It is neither stored nor announced, since the job's record says it
// all. False if no script was launched.
bool job_script_step(const job_t *job, step_t *step);

// The state of a step that has ended so.
job_state_t step_final_state(const step_t *step);

// As a shell gives it: the code, or 128 more than the signal.
int64_t exit_status_of(int64_t exit_code, int64_t exit_signal);
