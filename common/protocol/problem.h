// Why a request was refused.
#pragma once

#include "common/record/record.h"

// The code, its name in messages, and the line that Slurm's commands print for it, on which tools match.
#define PROBLEM_CODES(E)                                                                                             \
    E(PROBLEM_OTHER, "other", "Unspecified error")                                                                   \
    E(PROBLEM_BAD_MESSAGE, "bad_message", "Invalid message")                                                         \
    E(PROBLEM_UNKNOWN_VERB, "unknown_verb", "Unexpected message received")                                           \
    E(PROBLEM_INVALID_VALUE, "invalid_value", "Invalid argument")                                                    \
    E(PROBLEM_NO_CLUSTER, "no_cluster", "Unable to contact slurm controller (connect failure)")                      \
    E(PROBLEM_UNREACHABLE, "unreachable", "Unable to contact slurm controller (connect failure)")                    \
    E(PROBLEM_TIMED_OUT, "timed_out", "Socket timed out on send/recv operation")                                     \
    E(PROBLEM_NOT_STORED, "not_stored", "The controller could not write to its database")                            \
    E(PROBLEM_DENIED, "denied", "Access/permission denied")                                                          \
    E(PROBLEM_WRONG_USER, "wrong_user", "Invalid user id")                                                           \
    E(PROBLEM_DISABLED, "disabled", "Requested operation is presently disabled")                                     \
    E(PROBLEM_NOT_SUPPORTED, "not_supported", "Requested operation not supported on this system")                    \
    E(PROBLEM_BAD_CONFIGURATION, "bad_configuration", "Invalid configuration")                                       \
    E(PROBLEM_EVENTS_GONE, "events_gone", "Those events are no longer kept")                                         \
    E(PROBLEM_INVALID_JOB, "invalid_job", "Invalid job id specified")                                                \
    E(PROBLEM_JOB_ENDED, "job_ended", "Job/step already completing or completed")                                    \
    E(PROBLEM_JOB_FINISHED, "job_finished", "Job has already finished")                                              \
    E(PROBLEM_JOB_PENDING, "job_pending", "Job is pending execution")                                                \
    E(PROBLEM_JOB_NOT_PENDING, "job_not_pending", "Job is no longer pending execution")                              \
    E(PROBLEM_JOB_NOT_RUNNING, "job_not_running", "Job is not running")                                              \
    E(PROBLEM_JOB_NOT_SUSPENDED, "job_not_suspended", "Job is not suspended")                                        \
    E(PROBLEM_BATCH_ONLY, "batch_only", "Only batch jobs are accepted or processed")                                 \
    E(PROBLEM_TOO_MANY_JOBS, "too_many_jobs", "Resource temporarily unavailable")                                    \
    E(PROBLEM_INVALID_SCRIPT, "invalid_script", "Job script not specified")                                          \
    E(PROBLEM_TOO_LONG, "too_long", "Pathname of a file, directory or other parameter too long")                     \
    E(PROBLEM_INVALID_ARRAY, "invalid_array", "Invalid job array specification")                                     \
    E(PROBLEM_DEPENDENCY, "dependency", "Job dependency problem")                                                    \
    E(PROBLEM_CIRCULAR_DEPENDENCY, "circular_dependency", "Circular job dependency")                                 \
    E(PROBLEM_INVALID_FEATURE, "invalid_feature", "Invalid feature specification")                                   \
    E(PROBLEM_INVALID_GRES, "invalid_gres", "Invalid generic resource (gres) specification")                         \
    E(PROBLEM_INVALID_LICENSES, "invalid_licenses", "Invalid license specification")                                 \
    E(PROBLEM_INVALID_ACCOUNT, "invalid_account", "Invalid account or account/partition combination specified")      \
    E(PROBLEM_INVALID_QOS, "invalid_qos", "Invalid qos specification")                                               \
    E(PROBLEM_INVALID_NICE, "invalid_nice", "Invalid --nice value")                                                  \
    E(PROBLEM_ACCOUNTING_POLICY, "accounting_policy",                                                                \
      "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)")                       \
    E(PROBLEM_ASSOCIATION_IN_USE, "association_in_use", "Job(s) active, cancel job(s) before remove")                \
    E(PROBLEM_BOOK_CHANGED, "book_changed", "The accounts have been changed since they were read")                   \
    E(PROBLEM_INVALID_TIME_LIMIT, "invalid_time_limit",                                                              \
      "Requested time limit is invalid (missing or exceeds some limit)")                                             \
    E(PROBLEM_INVALID_TIME_MIN, "invalid_time_min",                                                                  \
      "Invalid time-min specification (exceeds job's time or other limits)")                                         \
    E(PROBLEM_INVALID_TIME, "invalid_time", "Invalid time specified")                                                \
    E(PROBLEM_INVALID_RESERVATION, "invalid_reservation", "Requested reservation is invalid")                        \
    E(PROBLEM_RESERVATION_ACCESS, "reservation_access", "Access denied to requested reservation")                    \
    E(PROBLEM_RESERVATION_STARTED, "reservation_started", "Reservation already started")                             \
    E(PROBLEM_RESERVATION_OVERLAP, "reservation_overlap", "Requested reservation overlaps with another reservation") \
    E(PROBLEM_RESERVATION_EXISTS, "reservation_exists", "Duplicate reservation name")                                \
    E(PROBLEM_RESERVATION_IN_USE, "reservation_in_use", "Requested reservation is in use")                           \
    E(PROBLEM_INVALID_NODE_COUNT, "invalid_node_count", "Node count specification invalid")                          \
    E(PROBLEM_TOO_MANY_CPUS, "too_many_cpus", "More processors requested than permitted")                            \
    E(PROBLEM_INVALID_MEMORY, "invalid_memory", "Memory required by task is not available")                          \
    E(PROBLEM_STEP_LIMIT, "step_limit", "Step limit reached for this job")                                           \
    E(PROBLEM_NEVER_FITS, "never_fits", "Requested node configuration is not available")                             \
    E(PROBLEM_NODES_NOT_IN_PARTITION, "nodes_not_in_partition", "Requested nodes not in this partition")             \
    E(PROBLEM_NODES_UNAVAILABLE, "nodes_unavailable", "Required node not available (down, drained or reserved)")     \
    E(PROBLEM_INVALID_NODE, "invalid_node", "Invalid node name specified")                                           \
    E(PROBLEM_INVALID_NODE_STATE, "invalid_node_state", "Invalid node state specified")                              \
    E(PROBLEM_NODES_BUSY, "nodes_busy", "Requested nodes are busy")                                                  \
    E(PROBLEM_ACTIVE_FEATURES, "active_features", "Active features not subset of available features")                \
    E(PROBLEM_INVALID_PARTITION, "invalid_partition", "Invalid partition name specified")                            \
    E(PROBLEM_NO_DEFAULT_PARTITION, "no_default_partition", "No partition specified or system default partition")    \
    E(PROBLEM_PARTITION_CLOSED, "partition_closed", "Required partition not available (inactive or drain)")          \
    E(PROBLEM_PARTITION_GROUP, "partition_group", "User's group not permitted to use this partition")                \
    E(PROBLEM_PARTITION_IN_USE, "partition_in_use", "Partition is in use")
ENUMERATION(problem_code, PROBLEM_CODES);

#define PROBLEM_FIELDS(F)                                                 \
    F(ENUM(problem_code), code, "What programs test")                     \
    F(TEXT, message, "The code's line, as Slurm words it; never empty")   \
    F(TEXT, detail, "The cause, which commands print before the message") \
    F(TEXT, hint, "The cause or the mend where Slurm prints none; commands show it on a terminal")
RECORD_TYPE(problem, PROBLEM_FIELDS);

bool problem_is_set(const problem_t *problem);
// The most telling of its texts, for where there is room for only one.
const char *problem_cause(const problem_t *problem);

// These fill in `problem` and yield false: `return refuse(problem, PROBLEM_DENIED);`.
#define refuse(problem, code) (problem_set(problem, code, NULL, NULL), false)
#define refuse_with_detail(problem, code, ...) (problem_set(problem, code, text_format(__VA_ARGS__), NULL), false)
#define refuse_with_hint(problem, code, ...) (problem_set(problem, code, NULL, text_format(__VA_ARGS__)), false)

// Takes `detail` and `hint`. A hint that says PAST_LIMIT becomes the detail, so that a script's log shows it too.
void problem_set(problem_t *problem, problem_code_t code, char *detail, char *hint);
