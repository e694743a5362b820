// Jobs: what is asked for, what is stored and announced, and what is derived for listings.
// Times are milliseconds since 1970 on the head's clock, and 0 when they have not come.
#pragma once

#include "common/notation/amount.h"
#include "common/notation/duration.h"
#include "common/protocol/containment.h"
#include "common/protocol/scheduling.h"
#include "common/record/record.h"

// COMPLETING is only shown: a job that has ended or been requeued shows it while it still holds a node.
#define JOB_STATES(E)                            \
    E(JOB_PENDING, "PENDING", "PD")              \
    E(JOB_RUNNING, "RUNNING", "R")               \
    E(JOB_SUSPENDED, "SUSPENDED", "S")           \
    E(JOB_COMPLETED, "COMPLETED", "CD")          \
    E(JOB_CANCELLED, "CANCELLED", "CA")          \
    E(JOB_FAILED, "FAILED", "F")                 \
    E(JOB_TIMEOUT, "TIMEOUT", "TO")              \
    E(JOB_NODE_FAIL, "NODE_FAIL", "NF")          \
    E(JOB_PREEMPTED, "PREEMPTED", "PR")          \
    E(JOB_DEADLINE, "DEADLINE", "DL")            \
    E(JOB_OUT_OF_MEMORY, "OUT_OF_MEMORY", "OOM") \
    E(JOB_COMPLETING, "COMPLETING", "CG")
ENUMERATION(job_state, JOB_STATES);

// "PD", "R", ...
const char *job_state_code(job_state_t state);
bool job_state_is_final(job_state_t state);

#define HOLDS(E)         \
    E(HOLD_NONE, "none") \
    E(HOLD_USER, "user") \
    E(HOLD_ADMIN, "admin") E(HOLD_LAUNCH_FAILED, "launch_failed") E(HOLD_RESERVATION_ENDED, "reservation_ended")
ENUMERATION(hold, HOLDS);

// For an option whose default is the cluster's.
#define PREFERENCES(E) E(PREFER_DEFAULT, "default") E(PREFER_YES, "yes") E(PREFER_NO, "no")
ENUMERATION(preference, PREFERENCES);

// What the submitter asked for. Zero or empty means that it was not named.
#define JOB_REQUEST_FIELDS(F)                                                                                \
    F(TEXT, name, "--job-name")                                                                              \
    F(TEXT, partition, "--partition: one name, or several with commas. The controller fills in the default") \
    F(TEXT, account, "--account")                                                                            \
    F(TEXT, qos, "--qos")                                                                                    \
    F(TEXT, reservation, "--reservation: one name, or several with commas")                                  \
    F(TEXT, wckey, "--wckey")                                                                                \
    F(TEXT, comment, "--comment")                                                                            \
    F(INT, min_nodes, "--nodes")                                                                             \
    F(INT, max_nodes, "--nodes; equal to min_nodes unless a range was given")                                \
    F(INT, tasks, "--ntasks")                                                                                \
    F(INT, cpus_per_task, "--cpus-per-task")                                                                 \
    F(INT, tasks_per_node, "--ntasks-per-node")                                                              \
    F(INT, tasks_per_socket, "--ntasks-per-socket, at most")                                                 \
    F(INT, tasks_per_core, "--ntasks-per-core, at most")                                                     \
    F(INT, threads_per_core, "--threads-per-core or --hint: only so many of each core's threads are used")   \
    F(INT, min_sockets, "--sockets-per-node")                                                                \
    F(INT, min_cores_per_socket, "--cores-per-socket")                                                       \
    F(INT, min_cpus_per_node, "--mincpus")                                                                   \
    F(INT, memory_mb, "--mem, on each node")                                                                 \
    F(INT, memory_per_cpu_mb, "--mem-per-cpu")                                                               \
    F(BOOL, all_memory, "--mem=0")                                                                           \
    F(INT, memory_per_gpu_mb, "--mem-per-gpu")                                                               \
    F(TEXT, gres_per_node, "--gres and --gpus-per-node, as in gpu:a100:2,nvme")                              \
    F(TEXT, gres_per_job, "--gpus, likewise")                                                                \
    F(TEXT, gres_per_socket, "--gpus-per-socket, likewise")                                                  \
    F(TEXT, gres_per_task, "--gpus-per-task, likewise")                                                      \
    F(INT, cpus_per_gpu, "--cpus-per-gpu")                                                                   \
    F(INT, tasks_per_gpu, "--ntasks-per-gpu")                                                                \
    F(TEXT, licenses, "--licenses")                                                                          \
    F(INT, tmp_disk_mb, "--tmp")                                                                             \
    F(BOOL, exclusive, "--exclusive")                                                                        \
    F(BOOL, oversubscribe, "--oversubscribe")                                                                \
    F(BOOL, overcommit, "--overcommit: one task's CPUs on each node, whatever the number of tasks")          \
    F(TEXT, required_nodes, "--nodelist, a host list")                                                       \
    F(TEXT, excluded_nodes, "--exclude, a host list")                                                        \
    F(TEXT, features, "--constraint")                                                                        \
    F(TEXT, preferred_features, "--prefer")                                                                  \
    F(BOOL, contiguous, "--contiguous")                                                                      \
    F(BOOL, spread, "--spread-job")                                                                          \
    F(BOOL, fewest_nodes, "--use-min-nodes")                                                                 \
    F(INT, time_limit_minutes, "--time; -1 for no limit. The controller fills in the partition's")           \
    F(BOOL, usual_time_limit, "It named several partitions and no time, so each one's default holds there")  \
    F(INT, time_min_minutes, "--time-min")                                                                   \
    F(INT, begin_time_ms, "--begin")                                                                         \
    F(INT, deadline_ms, "--deadline")                                                                        \
    F(TEXT, dependency, "--dependency, as typed")                                                            \
    F(ENUM(preference), kill_on_invalid_dependency, "--kill-on-invalid-dep")                                 \
    F(INT, nice, "--nice")                                                                                   \
    F(INT, priority, "--priority; administrators only")                                                      \
    F(ENUM(preference), requeue, "--requeue, --no-requeue. The controller fills in JobRequeue")              \
    F(BOOL, no_kill, "--no-kill")                                                                            \
    F(INT, warning_signal, "--signal: its number")                                                           \
    F(INT, warning_lead_s, "--signal: how long before the time limit")                                       \
    F(BOOL, warning_to_batch, "--signal=B:")                                                                 \
    F(TEXT, work_dir, "--chdir, as an absolute path; required")                                              \
    F(TEXT, command, "The script's absolute path; empty for --wrap and standard input")                      \
    F(TEXTS, arguments, "The script's")                                                                      \
    F(TEXT, input, "--input, a file name pattern as typed")                                                  \
    F(TEXT, output, "--output, likewise")                                                                    \
    F(TEXT, error_output, "--error, likewise")                                                               \
    F(ENUM(preference), append, "--open-mode")                                                               \
    F(TEXT, mail_types, "--mail-type, as Slurm shows it: BEGIN,END")                                         \
    F(TEXT, mail_user, "--mail-user")                                                                        \
    F(TEXT, submit_host, "Where the command ran, by its own account")                                        \
    F(INT, submit_session, "Its session id there")
RECORD_TYPE(job_request, JOB_REQUEST_FIELDS);

#define RESOURCE_LIMIT_FIELDS(F)  \
    F(TEXT, name, "As in NOFILE") \
    F(INT, soft, "The soft limit; -1 for none")
RECORD_TYPE(resource_limit, RESOURCE_LIMIT_FIELDS);

// What a job inherits from the submitting process. Private, like the script.
#define JOB_CONTEXT_FIELDS(F)                                                                          \
    F(TEXTS, environment, "NAME=VALUE")                                                                \
    F(BOOL, login_environment, "Start from the user's login environment, and add `environment` to it") \
    F(TEXT, command_line, "Of the submitting command, for the history; no node is sent it")            \
    F(INT, umask, "The submitter's")                                                                   \
    F(RECORDS(resource_limit), limits, "The submitter's, all or those of --propagate")                 \
    F(BOOL, limits_named, "--propagate was given, so PropagateResourceLimits does not narrow `limits`")
RECORD_TYPE(job_context, JOB_CONTEXT_FIELDS);

// A record stands for one job, one task of an array, or a range of an array's tasks that have never started.
#define ARRAY_PART_FIELDS(F)                                                  \
    F(INT, job_id, "The array's id; 0 for a plain job")                       \
    F(TEXT, tasks, "This record's indices: 7, or 1-5,9, or 0-99:3")           \
    F(INT, throttle, "The most tasks that may run at once; 0 for any number") \
    F(INT, count, "Of the whole array, as submitted")                         \
    F(INT, min, "Likewise")                                                   \
    F(INT, max, "Likewise")                                                   \
    F(INT, step, "Likewise")
RECORD_TYPE(array_part, ARRAY_PART_FIELDS);

#define DEPENDENCY_KINDS(E)                    \
    E(DEPEND_AFTER, "after")                   \
    E(DEPEND_AFTER_ANY, "afterany")            \
    E(DEPEND_AFTER_OK, "afterok")              \
    E(DEPEND_AFTER_NOT_OK, "afternotok")       \
    E(DEPEND_AFTER_CORRESPONDING, "aftercorr") \
    E(DEPEND_SINGLETON, "singleton")
ENUMERATION(dependency_kind, DEPENDENCY_KINDS);

#define DEPENDENCY_FIELDS(F)                                          \
    F(ENUM(dependency_kind), kind, "What it waits for")               \
    F(INT, job_id, "Of a job, or of an array")                        \
    F(BOOL, on_array, "It means all of the array's tasks, or `task`") \
    F(BOOL, on_task, "It means one task")                             \
    F(INT, task, "Which")                                             \
    F(INT, delay_minutes, "after:ID+MINUTES")                         \
    F(BOOL, failed, "It can never be met")
RECORD_TYPE(dependency, DEPENDENCY_FIELDS);

// What a job has of one kind of generic resource on one node.
#define GRES_SHARE_FIELDS(F)                    \
    F(TEXT, name, "gpu")                        \
    F(TEXT, type, "a100; empty if it has none") \
    F(INT, count, "How many")                   \
    F(INTS, indices, "Which of the node's devices of that name, counted from 0; empty unless they are devices")
RECORD_TYPE(gres_share, GRES_SHARE_FIELDS);

#define SHARE_FIELDS(F)                                                                         \
    F(TEXT, node, "Its name")                                                                   \
    F(INTS, cpus, "The node's CPUs that the job has, counted from 0")                           \
    F(INT, threads, "How many of the node's CPUs make a core; 0 for one")                       \
    F(INT, memory_mb, "Held there")                                                             \
    F(RECORDS(gres_share), gres, "GPUs and other generic resources")                            \
    F(BOOL, sharing, "Under OverSubscribe, other jobs of its partition may have the same CPUs") \
    F(INT, tasks, "How many of the job's tasks belong there")                                   \
    F(BOOL, released, "It has been given back")
RECORD_TYPE(share, SHARE_FIELDS);

// A job's own steps are its batch script, and the site's Prolog and Epilog on each node. srun's are in step.h.
enum { STEP_BATCH = -1, STEP_PROLOG = -2, STEP_EPILOG = -3, STEP_INTERACTIVE = -4 };
enum { NO_STEP = -5 }; // where the job itself is meant

#define OWN_STEP_FIELDS(F)                                  \
    F(INT, number, "-1 batch script, -2 prolog, -3 epilog") \
    F(TEXT, node, "Where it runs")                          \
    F(TEXT, incarnation, "The node's, when the step was sent there")
RECORD_TYPE(own_step, OWN_STEP_FIELDS);

// The srun or salloc that a job or step lives for. When that process has gone, what it held is given back.
#define LEASE_FIELDS(F)                                          \
    F(BOOL, held, "There is such a process")                     \
    F(TEXT, host, "As in a message's sender")                    \
    F(INT, pid, "As that host's broker sees it; 0 if it cannot") \
    F(INT, start_ticks, "When the process started, since that host's boot")
RECORD_TYPE(lease, LEASE_FIELDS);

#define STOP_CAUSES(E)                                                        \
    E(STOP_NONE, "none")                                                      \
    E(STOP_CANCEL, "cancel")                                                  \
    E(STOP_TIME_LIMIT, "time_limit")                                          \
    E(STOP_REQUEUE, "requeue")                                                \
    E(STOP_PREEMPTION, "preemption")                                          \
    E(STOP_NODE_FAILURE, "node_failure")   /* also: the step's holder died */ \
    E(STOP_OUT_OF_MEMORY, "out_of_memory") /* decided on the node */          \
    E(STOP_SHUTDOWN, "shutdown")           /* jitney down */
ENUMERATION(stop_cause, STOP_CAUSES);

// The public record: stored, and the body of job.* events.
#define JOB_FIELDS(F)                                                                                       \
    F(INT, id, "Never used again")                                                                          \
    F(INT, uid, "The owner")                                                                                \
    F(INT, gid, "The group under which it was submitted")                                                   \
    F(TEXT, user, "The owner's name on the head")                                                           \
    F(TEXT, group, "The group's name on the head")                                                          \
    F(RECORD(job_request), request, "As submitted or last updated")                                         \
    F(RECORD(array_part), array, "For arrays")                                                              \
    F(ENUM(job_state), state, "Never COMPLETING")                                                           \
    F(ENUM(hold), hold, "Who holds it back")                                                                \
    F(RECORDS(dependency), dependencies, "Those not yet met")                                               \
    F(BOOL, any_dependency, "One of them is enough")                                                        \
    F(INT, restarts, "How often it was requeued, which numbers its attempts from 0")                        \
    F(INT, submit_time_ms, "When it was submitted or last requeued")                                        \
    F(INT, eligible_time_ms, "Since when nothing but resources has kept it from starting")                  \
    F(INT, accrue_time_ms, "Under a limit on accruing jobs, since when it has gained priority")             \
    F(INT, start_time_ms, "Of this attempt")                                                                \
    F(INT, end_time_ms, "Of this attempt")                                                                  \
    F(INT, suspend_time_ms, "When it was last suspended or resumed")                                        \
    F(INT, suspended_ms, "How long this attempt's finished suspensions lasted")                             \
    F(TEXT, partition, "The one in which this attempt runs")                                                \
    F(TEXT, reservation, "Likewise, if any")                                                                \
    F(RECORDS(share), shares, "This attempt's allocation. The script runs on the first node")               \
    F(INT, memory_per_cpu_mb, "If that is how its memory was reckoned")                                     \
    F(RECORDS(own_step), steps, "Its own that have been sent to a node and have not ended")                 \
    F(BOOL, interactive, "srun or salloc asked for it, so it has no script")                                \
    F(RECORD(lease), lease, "That command, unless it was salloc --no-shell")                                \
    F(INT, script_time_ms, "When this attempt's script was sent to its node")                               \
    F(RECORDS(usage), script_usage, "One, when the script has ended: what it used, without its srun steps") \
    F(INT, step_count, "How many numbered steps this attempt has had")                                      \
    F(INT, derived_exit_code, "Of the one that ended worst")                                                \
    F(INT, derived_exit_signal, "Likewise")                                                                 \
    F(BOOL, step_ran_out_of_memory, "One of them did")                                                      \
    F(ENUM(stop_cause), stopped_by, "Why this attempt was told to stop")                                    \
    F(INT, stop_time_ms, "When it first was; its clock stops there")                                        \
    F(INT, preempt_time_ms, "When this attempt was last chosen for preemption")                             \
    F(ENUM(preempt_mode), preempt_mode, "What is being done to it; CLUSTER if nothing is")                  \
    F(INT, grace_end_ms, "When it will be stopped for that, if it has GraceTime")                           \
    F(BOOL, cancel_requested, "A user cancelled it")                                                        \
    F(INT, cancel_uid, "Which")                                                                             \
    F(INT, start_priority, "Its priority when this attempt started")                                        \
    F(BOOL, backfilled, "Backfill started this attempt")                                                    \
    F(INT, billing, "What this attempt's allocation comes to under TRESBillingWeights")                     \
    F(INT, association_id, "Of the association that pays for this attempt, if the owner has one")           \
    F(BOOL, warned, "The signal of --signal has been sent")                                                 \
    F(INT, exit_code, "The script's")                                                                       \
    F(INT, exit_signal, "That ended the script")                                                            \
    F(TEXT, end_reason, "Slurm's word for why it ended, such as NonZeroExitCode")                           \
    F(TEXT, failure, "Why it could not be launched, in a sentence")                                         \
    F(TEXT, admin_comment, "Set with scontrol")
RECORD_TYPE(job, JOB_FIELDS);

// A job in a listing, with all that is derived at the moment of asking. For a job that has not started, the counts
// are the least that it needs.
#define JOB_ROW_FIELDS(F)                                                                               \
    F(RECORD(job), job, "As stored; but a filter by task narrows array.tasks")                          \
    F(ENUM(job_state), state, "As shown, so COMPLETING too")                                            \
    F(TEXT, reason, "Why it waits or ended; None if there is nothing to say")                           \
    F(TEXT, partition, "The one in which it runs, or those asked for")                                  \
    F(TEXT, reservation, "Likewise")                                                                    \
    F(INT, priority, "Higher goes first; 0 when held")                                                  \
    F(TEXT, dependency, "afterok:7(unfulfilled),...")                                                   \
    F(TEXT, node_list, "A host list; while COMPLETING, the nodes still held")                           \
    F(TEXT, batch_host, "Where the script runs")                                                        \
    F(TEXT, planned_nodes, "Where a waiting job is expected to start, if the query asked for the plan") \
    F(INT, node_count, "In all")                                                                        \
    F(INT, cpu_count, "In all")                                                                         \
    F(INT, task_count, "In all")                                                                        \
    F(INT, total_memory_mb, "In all")                                                                   \
    F(RECORDS(amount), tres, "Those totals, with generic resources and licenses: cpu, gres/gpu, ...")   \
    F(INT, min_cpus_per_node, "What each node must offer")                                              \
    F(INT, memory_mb, "On each node: as asked, or the default")                                         \
    F(INT, memory_per_cpu_mb, "As asked, or the default")                                               \
    F(BOOL, exclusive, "As asked, or as the partition demands")                                         \
    F(BOOL, sharing, "Its CPUs may have other holders")                                                 \
    F(INT, run_time_s, "Without suspensions")                                                           \
    F(INT, accrue_time_ms, "The job's eligible time, or its --begin if that lies ahead")                \
    F(INT, eligible_time_ms, "The same, but 0 while its array's throttle holds it back")                \
    F(INT, start_time_ms, "The job's, or when it is expected to start, if that is known")               \
    F(INT, end_time_ms, "The job's, or when its time limit runs out, if that is known")                 \
    F(TEXT, input_path, "Absolute, with the patterns filled in that can be")                            \
    F(TEXT, output_path, "Likewise")                                                                    \
    F(TEXT, error_path, "Likewise")
RECORD_TYPE(job_row, JOB_ROW_FIELDS);
