// The notices that pass between an agent and the controller. Any of them may be lost; docs/architecture.md tells how
// the two recover.
#pragma once

#include "common/protocol/job_requests.h"
#include "common/protocol/node.h"
#include "common/protocol/settings.h"
#include "common/protocol/step.h"

#define STEP_RESULT_FIELDS(F)                                                                               \
    F(RECORD(step_id), step, "Which")                                                                       \
    F(INT, exit_code, "Of its first process, or of the task that ended worst")                              \
    F(INT, exit_signal, "Likewise")                                                                         \
    F(TEXT, failure, "Set if it could not be launched: a sentence that names the cause")                    \
    F(BOOL, node_fault, "The failure is the node's, such as a full spool: any job would meet it")           \
    F(BOOL, spool_is_full, "With node_fault: that is the likely cause")                                     \
    F(BOOL, node_is_suspect, "The failure may be the node's: the user or the work folder is missing there") \
    F(TEXT, survivor, "A process that SIGKILL has not ended in UnkillableStepTimeout")                      \
    F(ENUM(stop_cause), stopped_by, "Set if it was told to stop before its first process ended")            \
    F(RECORD(usage), usage, "On this node")                                                                 \
    F(INT, age_ms, "How long ago its last process went, since hosts' clocks need not agree")
RECORD_TYPE(step_result, STEP_RESULT_FIELDS);

// Starts a session: sent on every connection, and whenever an order has gone missing. The answer is order 1, a welcome.
#define VERB_NODE_REGISTER "node.register"
#define REGISTRATION_FIELDS(F)                                                                               \
    F(TEXT, session, "Random, and new each time. From now on the agent obeys this session's orders only")    \
    F(TEXT, incarnation, "Changes when the node may have forgotten steps: at a reboot, or with a new spool") \
    F(RECORD(agent_info), agent, "About the agent and its machine")                                          \
    F(RECORD(hardware), hardware, "As found")                                                                \
    F(TEXTS, features, "For a node that slurm.conf does not name")                                           \
    F(RECORDS(step_id), running, "Every step that it holds and that has not ended")                          \
    F(RECORDS(step_result), ended, "Every step that has ended and that it has not been told to forget")      \
    F(BOOL, leaving, "It only hands in results: send it no work, and ignore `agent`, `hardware` and `features`")
RECORD_TYPE(registration, REGISTRATION_FIELDS);

// Sent at once when a step ends, and as a sign of life. Any later order may carry the answer, in `forget`.
// A sign of life comes at every interval, unless the answer to the last has granted a pause and no result is waiting.
#define VERB_NODE_REPORT "node.report"
enum { REPORT_INTERVAL_S = 2, REPORT_INTERVAL_MS = 1000 * REPORT_INTERVAL_S };
#define REPORT_FIELDS(F)                                                                            \
    F(TEXT, session, "The current one")                                                             \
    F(RECORDS(step_result), ended, "Those just ended; in a periodic report, all not yet forgotten") \
    F(BOOL, periodic, "It carries the next three")                                                  \
    F(INT, load_hundredths, "The one-minute load average")                                          \
    F(INT, free_memory_mb, "Of the machine")                                                        \
    F(BOOL, spool_is_full, "Launches are likely to fail")                                           \
    F(BOOL, leaving, "The agent is about to exit, and should be sent no more work")
RECORD_TYPE(report, REPORT_FIELDS);

// A step's tasks on one node. srun sends the rest of what they need straight to their holder.
#define TASK_GROUP_FIELDS(F)                                                    \
    F(INTS, ranks, "Ascending")                                                 \
    F(INT, node_count, "Of the step")                                           \
    F(TEXT, srun_host, "The member on which its srun runs; empty for the head") \
    F(INT, node_index, "Among the step's nodes")
RECORD_TYPE(task_group, TASK_GROUP_FIELDS);

// For a prolog or epilog, only the owner, the folder and the variables are set; for srun's steps, the next two as well.
#define LAUNCH_FIELDS(F)                                                                       \
    F(INT, uid, "The job's owner")                                                             \
    F(INT, gid, "The job's group")                                                             \
    F(TEXT, user, "The name that the uid has on the head; empty if it has none")               \
    F(TEXT, work_dir, "Absolute")                                                              \
    F(TEXTS, variables, "SLURM_*=VALUE, which replace the context's. A bare name removes one") \
    F(RECORD(bounds), bounds, "What it may use of the node")                                   \
    F(RECORD(task_group), tasks, "For srun's steps")                                           \
    F(BYTES, script, "As submitted")                                                           \
    F(TEXTS, arguments, "The script's")                                                        \
    F(RECORD(job_context), context, "As submitted")                                            \
    F(TEXT, input_path, "Absolute")                                                            \
    F(TEXT, output_path, "Absolute")                                                           \
    F(TEXT, error_path, "Absolute")                                                            \
    F(BOOL, append, "Keep what the output files hold")
RECORD_TYPE(launch, LAUNCH_FIELDS);

// An order about a step that the agent does not hold, or that has ended, does nothing. All are safe to repeat.
#define ORDER_KINDS(E)                                                                                     \
    E(ORDER_OTHER, "other")                                                                                \
    E(ORDER_WELCOME, "welcome")     /* the registration is accepted; carries the settings */               \
    E(ORDER_REFUSE, "refuse")       /* it is not, for the reason in `text`; the agent tries again later */ \
    E(ORDER_REGISTER, "register")   /* the session is unknown; carries no number */                        \
    E(ORDER_CONFIGURE, "configure") /* new settings */                                                     \
    E(ORDER_LAUNCH, "launch")                                                                              \
    E(ORDER_STOP, "stop") /* SIGCONT and SIGTERM, and SIGKILL after KillWait */                            \
    E(ORDER_SIGNAL, "signal")                                                                              \
    E(ORDER_NOTIFY, "notify") /* write `text` to the step's error output */                                \
    E(ORDER_FORGET, "forget") /* nothing but the two fields that follow from a report */
ENUMERATION(order_kind, ORDER_KINDS);

#define VERB_NODE_ORDER "node.order"
#define ORDER_FIELDS(F)                                                                                         \
    F(TEXT, session, "To which it belongs")                                                                     \
    F(INT, number, "From 1 in each session; after a gap the agent registers again")                             \
    F(INT, series, "When the numbering began. If that changes within a session, its registration came twice")   \
    F(ENUM(order_kind), kind, "What to do")                                                                     \
    F(RECORD(step_id), step, "For launch, stop, signal and notify")                                             \
    F(RECORD(node_settings), settings, "For welcome and configure")                                             \
    F(RECORD(launch), launch, "For launch")                                                                     \
    F(ENUM(stop_cause), cause, "For stop")                                                                      \
    F(BOOL, at_once, "For stop: SIGKILL now, as another node may be running the job")                           \
    F(BOOL, abandoned, "For stop: its srun has gone, so its output need not be kept")                           \
    F(BOOL, has_sruns, "For stop: they may outlive the script by KillWait, to pass on their steps' last words") \
    F(INT, signal, "For signal")                                                                                \
    F(ENUM(signal_target), target, "For signal")                                                                \
    F(TEXT, text, "For refuse and notify")                                                                      \
    F(RECORDS(step_id), forget, "In any order, and to be done first: these results are stored")                 \
    F(INT, pause_s, "For forget, after a periodic report: how long the next may wait")
RECORD_TYPE(order, ORDER_FIELDS);
