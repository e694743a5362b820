// The cluster-wide settings of slurm.conf, with their defaults filled in, and the bodies of cluster.* requests.
#pragma once

#include "common/notation/amount.h"
#include "common/protocol/containment.h"
#include "common/protocol/priority.h"
#include "common/protocol/scheduling.h"

#define SETTING_FIELDS(F) F(TEXT, key, "As in slurm.conf") F(TEXT, value, "Likewise")
RECORD_TYPE(setting, SETTING_FIELDS);

// At most one is set.
#define MEMORY_RULE_FIELDS(F) F(INT, per_cpu_mb, "For each CPU") F(INT, per_node_mb, "On each node")
RECORD_TYPE(memory_rule, MEMORY_RULE_FIELDS);

#define GRAINS(E) E(GRAIN_CORE, "core") E(GRAIN_THREAD, "thread") E(GRAIN_SOCKET, "socket")
ENUMERATION(grain, GRAINS);

#define ENFORCEMENTS(E) E(ENFORCE_NO, "NO") E(ENFORCE_ANY, "ANY") E(ENFORCE_ALL, "ALL")
ENUMERATION(enforcement, ENFORCEMENTS);

// What agents need. In the paths, the agent replaces %n with its node's name and %h with its host's.
#define NODE_SETTINGS_FIELDS(F)                                             \
    F(TEXT, cluster_name, "ClusterName")                                    \
    F(INT, kill_wait_s, "KillWait")                                         \
    F(INT, unkillable_timeout_s, "UnkillableStepTimeout; 0 for never")      \
    F(TEXTS, prologs, "A path for each Prolog line; it may hold wildcards") \
    F(TEXTS, epilogs, "Epilog, likewise")                                   \
    F(INT, prolog_timeout_s, "PrologEpilogTimeout; 0 for none")             \
    F(TEXT, task_prolog, "TaskProlog")                                      \
    F(TEXT, task_epilog, "TaskEpilog")                                      \
    F(TEXT, health_check_program, "HealthCheckProgram")                     \
    F(INT, health_check_interval_s, "HealthCheckInterval; 0 for never")     \
    F(RECORD(containment_rules), containment, "From cgroup.conf")           \
    F(TEXTS, withheld_limits, "Resource limits that jobs do not inherit, from PropagateResourceLimits[Except]")
RECORD_TYPE(node_settings, NODE_SETTINGS_FIELDS);

// What the history keeps of a job that has left the queue, beside its record.
#define KEPT_CONTENTS_FIELDS(F) F(BOOL, script, "job_script") F(BOOL, environment, "job_env")
RECORD_TYPE(kept_contents, KEPT_CONTENTS_FIELDS);

// What srun and salloc need.
#define LAUNCH_SETTINGS_FIELDS(F)                                          \
    F(INT, kill_on_bad_exit, "KillOnBadExit")                              \
    F(INT, wait_s, "WaitTime")                                             \
    F(TEXT, mpi_default, "MpiDefault")                                     \
    F(TEXT, srun_prolog, "SrunProlog")                                     \
    F(TEXT, srun_epilog, "SrunEpilog")                                     \
    F(BOOL, interactive_step, "use_interactive_step, in LaunchParameters") \
    F(TEXT, interactive_options, "InteractiveStepOptions")                 \
    F(TEXT, salloc_command, "SallocDefaultCommand")
RECORD_TYPE(launch_settings, LAUNCH_SETTINGS_FIELDS);

#define SETTINGS_FIELDS(F)                                                                                  \
    F(RECORD(node_settings), node, "Sent to agents")                                                        \
    F(RECORD(launch_settings), launch, "Sent to srun and salloc")                                           \
    F(INT, max_step_count, "MaxStepCount")                                                                  \
    F(INT, max_tasks_per_node, "MaxTasksPerNode")                                                           \
    F(RECORD(scheduling), scheduling, "Backfill and preemption")                                            \
    F(INT, first_job_id, "FirstJobId")                                                                      \
    F(INT, max_array_size, "MaxArraySize: indices stay below it")                                           \
    F(INT, max_job_count, "MaxJobCount: unfinished jobs and array tasks")                                   \
    F(INT, min_job_age_s, "MinJobAge; 0 keeps ended jobs in the queue for ever")                            \
    F(INT, purge_job_after_minutes, "PurgeJobAfter; 0 keeps the history for ever")                          \
    F(RECORD(kept_contents), kept_contents, "AccountingStoreFlags")                                         \
    F(INT, message_timeout_s, "MessageTimeout")                                                             \
    F(INT, node_timeout_s, "SlurmdTimeout; 0 for never")                                                    \
    F(INT, return_to_service, "ReturnToService")                                                            \
    F(INT, over_time_limit_minutes, "OverTimeLimit; -1 for no limit")                                       \
    F(INT, private_kinds, "PrivateData: a bit for each private_kind_t")                                     \
    F(INT, enforced, "AccountingStorageEnforce: a bit for each enforced_t")                                 \
    F(RECORD(priority_rules), priority, "The Priority keys")                                                \
    F(INT, max_event_age_minutes, "MaxEventAge; -1 for no limit")                                           \
    F(INT, max_event_count, "MaxEventCount")                                                                \
    F(TEXT, mail_program, "MailProg")                                                                       \
    F(TEXT, mail_domain, "MailDomain")                                                                      \
    F(BOOL, job_requeue, "JobRequeue")                                                                      \
    F(BOOL, job_file_append, "JobFileAppend")                                                               \
    F(BOOL, disable_root_jobs, "DisableRootJobs")                                                           \
    F(BOOL, kill_invalid_dependents, "kill_invalid_depend, in DependencyParameters or SchedulerParameters") \
    F(BOOL, users_may_top, "enable_user_top, in SchedulerParameters")                                       \
    F(BOOL, trust_hardware, "config_overrides, in SlurmdParameters, or FastSchedule=2")                     \
    F(BOOL, whole_nodes, "SelectType=select/linear")                                                        \
    F(ENUM(grain), grain, "SelectTypeParameters: the unit in which CPUs are handed out")                    \
    F(BOOL, ignore_memory, "SelectTypeParameters is set and leaves memory out")                             \
    F(ENUM(enforcement), enforce_partition_limits, "EnforcePartLimits")                                     \
    F(BOOL, one_task_per_core, "CR_ONE_TASK_PER_CORE, in SelectTypeParameters")                             \
    F(BOOL, least_loaded, "CR_LLN, in SelectTypeParameters")                                                \
    F(TEXTS, gres_types, "GresTypes")                                                                       \
    F(RECORDS(amount), licenses, "Licenses")                                                                \
    F(INT, default_cpus_per_gpu, "DefCpuPerGPU")                                                            \
    F(INT, default_memory_per_gpu_mb, "DefMemPerGPU")                                                       \
    F(RECORD(memory_rule), default_memory, "DefMemPerCPU or DefMemPerNode")                                 \
    F(RECORD(memory_rule), max_memory, "MaxMemPerCPU or MaxMemPerNode")
RECORD_TYPE(settings, SETTINGS_FIELDS);

#define CLUSTER_INFO_FIELDS(F)                                         \
    F(TEXT, name, "ClusterName")                                       \
    F(TEXT, host, "The controller's")                                  \
    F(TEXT, version, "The controller's")                               \
    F(INT, pid, "The controller's")                                    \
    F(INT, start_time_ms, "The controller's")                          \
    F(INT, time_ms, "Now, on the head's clock")                        \
    F(INT, message_timeout_s, "MessageTimeout")                        \
    F(TEXT, conf_path, "The file that it reads")                       \
    F(INT, running_jobs, "Suspended ones too")                         \
    F(INT, pending_jobs, "Each task of an array counts")               \
    F(TEXT, store_trouble, "Why nothing can be changed, if so")        \
    F(BOOL, hides_jobs, "PrivateData keeps some jobs from the sender") \
    F(INT, next_job_id, "What the next job will get")
RECORD_TYPE(cluster_info, CLUSTER_INFO_FIELDS);

#define LICENSE_ROW_FIELDS(F) F(TEXT, name, "As in Licenses") F(INT, total, "Likewise") F(INT, used, "Held by jobs")
RECORD_TYPE(license_row, LICENSE_ROW_FIELDS);

#define LICENSE_LISTING_FIELDS(F) F(RECORDS(license_row), rows, "By name")
RECORD_TYPE(license_listing, LICENSE_LISTING_FIELDS);

#define CONFIGURATION_FIELDS(F)                                             \
    F(RECORDS(setting), settings, "Those in force, as scontrol shows them") \
    F(TEXTS, warnings, "About keys that are not supported, with file and line")
RECORD_TYPE(configuration, CONFIGURATION_FIELDS);
