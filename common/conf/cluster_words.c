#include "common/conf/cluster_words.h"

#include "common/conf/notes.h"
#include "common/conf/values.h"
#include "common/protocol/privacy.h"

#define CHOICES(rows) \
    { .keys = rows, .key_count = COUNT_OF(rows) }
#define OPTIONS(rows) \
    { .keys = rows, .key_count = COUNT_OF(rows), .is_open = true }
#define TURNS_ON(member) HONOURED, SETTING(flag, member), .bare = true
#define TURNS_OFF(member) HONOURED, SETTING(flag, member), .bare = false
#define COUNTS(member) HONOURED, SETTING(number, member), .type = &as_number
#define CHOOSES(member, value) HONOURED, SETTING(choice, member), .bare = value

#define NO_HETEROGENEOUS_JOBS UNSUPPORTED("there are no heterogeneous jobs")
#define SCHEDULER_TUNING NOT_NEEDED("the scheduler runs when something changes, and needs no pacing")

static const conf_key_t scheduler_types[] = {
    {"sched/builtin", TURNS_OFF(scheduling.backfill)},
    {"sched/backfill", TURNS_ON(scheduling.backfill)},
    {"sched/hold", UNSUPPORTED("new jobs are not held")},
    {"sched/wiki", UNSUPPORTED("no outside scheduler can take over")},
    {"sched/wiki2", UNSUPPORTED("no outside scheduler can take over")},
};
const key_table_t scheduler_type_words = CHOICES(scheduler_types);

static const conf_key_t preempt_types[] = {
    {"preempt/none", CHOOSES(scheduling.preempt_type, PREEMPT_NEVER)},
    {"preempt/partition_prio", CHOOSES(scheduling.preempt_type, PREEMPT_BY_TIER)},
    {"preempt/qos", CHOOSES(scheduling.preempt_type, PREEMPT_BY_QOS)},
    {"preempt/job_prio", UNSUPPORTED("only partitions' tiers and QOS decide who is preempted")},
};
const key_table_t preempt_type_words = CHOICES(preempt_types);

static const conf_key_t preempt_modes[] = {
    {"OFF", CHOOSES(scheduling.preempt_mode, PREEMPT_OFF)},
    {"CANCEL", CHOOSES(scheduling.preempt_mode, PREEMPT_CANCEL)},
    {"REQUEUE", CHOOSES(scheduling.preempt_mode, PREEMPT_REQUEUE)},
    {"SUSPEND", CHOOSES(scheduling.preempt_mode, PREEMPT_SUSPEND)},
    {"ON", CHOOSES(scheduling.preempt_mode, PREEMPT_SUSPEND)},
    {"GANG", TURNS_ON(scheduling.gang), .note = "no job is time-sliced"},
    {"CLUSTER", RETIRED},
    {"CHECKPOINT", RETIRED},
    {"WITHIN", UNSUPPORTED("jobs of one QOS do not preempt each other")},
    {"PRIORITY", UNSUPPORTED("jobs' priorities do not decide who is preempted")},
};
const key_table_t preempt_mode_words = CHOICES(preempt_modes);

static const conf_key_t scheduler_options[] = {
    {"allow_zero_lic", NOT_NEEDED("a job may always ask for 0 of a license")},
    {"assoc_limit_continue", HONOURED},
    {"assoc_limit_stop", UNSUPPORTED("a job that a limit holds back never holds up others")},
    {"batch_sched_delay", SCHEDULER_TUNING},
    {"bb_array_stage_cnt", NO_BURST_BUFFER},
    {"bf_continue", SCHEDULER_TUNING},
    {"bf_interval", SCHEDULER_TUNING},
    {"bf_max_time", SCHEDULER_TUNING},
    {"bf_node_space_size", SCHEDULER_TUNING},
    {"bf_yield_*", SCHEDULER_TUNING},
    {"bf_max_job_array_resv", COUNTS(scheduling.most_per_array)},
    {"bf_max_job_assoc", COUNTS(scheduling.most_per_association)},
    {"bf_max_job_part", COUNTS(scheduling.most_per_partition)},
    {"bf_max_job_start", NOT_NEEDED("a pass that starts many jobs yields to requests")},
    {"bf_max_job_test", COUNTS(scheduling.depth)},
    {"bf_max_job_user", COUNTS(scheduling.most_per_user)},
    {"bf_max_job_user_part", COUNTS(scheduling.most_per_user_in_partition)},
    {"bf_shortest_first", TURNS_ON(scheduling.shortest_first)},
    {"bf_window", COUNTS(scheduling.window_minutes)},
    {"bf_resolution", NOT_NEEDED("the plan is exact to the millisecond")},
    {"bf_window_linear", NOT_NEEDED("the plan is exact to the millisecond")},
    {"bf_licenses", NOT_NEEDED("a planned job's licenses are kept for it")},
    {"bf_one_resv_per_job", NOT_NEEDED("a job is planned in one of its partitions only")},
    {"bf_running_job_reserve", SCHEDULER_TUNING},
    {"bf_hetjob_*", NO_HETEROGENEOUS_JOBS},
    {"bf_*", UNSUPPORTED("jobs are planned in the order of their priority, whatever their age")},
    {"build_queue_timeout", SCHEDULER_TUNING},
    {"correspond_after_task_cnt", SCHEDULER_TUNING},
    {"default_gbytes", UNSUPPORTED("memory with no unit is in megabytes")},
    {"default_queue_depth", SCHEDULER_TUNING},
    {"defer", SCHEDULER_TUNING},
    {"defer_batch", SCHEDULER_TUNING},
    {"delay_boot", NO_POWER_SAVING},
    {"disable_hetjob_steps", NO_HETEROGENEOUS_JOBS},
    {"disable_job_shrink", NOT_NEEDED("a running job cannot change its size")},
    {"disable_user_top", TURNS_OFF(users_may_top)},
    {"enable_hetjob_steps", NO_HETEROGENEOUS_JOBS},
    {"enable_job_state_cache", TUNING},
    {"enable_user_top", TURNS_ON(users_may_top)},
    {"extra_constraints", UNSUPPORTED("--extra does not choose nodes")},
    {"Ignore_NUMA", TUNING},
    {"ignore_constraint_validation", UNSUPPORTED("a constraint that no node meets is refused")},
    {"ignore_prefer_validation", UNSUPPORTED("--prefer must name features that some node has")},
    {"kill_invalid_depend", TURNS_ON(kill_invalid_dependents)},
    {"max_array_tasks", UNSUPPORTED("only MaxArraySize and MaxJobCount bound an array")},
    {"max_depend_depth", TUNING},
    {"max_job_bf", COUNTS(scheduling.depth)},
    {"max_rpc_cnt", SCHEDULER_TUNING},
    {"max_sched_time", SCHEDULER_TUNING},
    {"max_script_size", UNSUPPORTED("the limit on a script's size is fixed")},
    {"max_submit_line_size", TUNING},
    {"max_switch_wait", NO_TOPOLOGY},
    {"no_backup_scheduling", NO_FAILOVER},
    {"no_env_cache", TUNING},
    {"nohold_on_prolog_fail", UNSUPPORTED("a job whose Prolog fails is held when it is requeued")},
    {"pack_serial_at_end", UNSUPPORTED("small jobs get the first of the lightest nodes, like others")},
    {"partition_job_depth", SCHEDULER_TUNING},
    {"permit_job_expansion", UNSUPPORTED("a running job cannot change its size")},
    {"preempt_*", NOT_NEEDED("the fewest jobs are preempted, and of equals the youngest")},
    {"reduce_completing_frag", SCHEDULER_TUNING},
    {"requeue_delay", UNSUPPORTED("a requeued job may start again at once")},
    {"requeue_on_resume_failure", NO_POWER_SAVING},
    {"requeue_setup_env_fail", UNSUPPORTED("a job whose login environment cannot be had is not requeued")},
    {"salloc_wait_nodes", NO_POWER_SAVING},
    {"sbatch_wait_nodes", NO_POWER_SAVING},
    {"sched_interval", SCHEDULER_TUNING},
    {"sched_max_job_start", SCHEDULER_TUNING},
    {"sched_min_interval", SCHEDULER_TUNING},
    {"spec_cores_first", NO_SPECIAL_CORES},
    {"step_retry_*", NOT_NEEDED("a step that waits is started as soon as it fits")},
    {"time_min_as_soft_limit", UNSUPPORTED("--time-min is not a soft limit")},
    {"whole_hetjob", NO_HETEROGENEOUS_JOBS},
};
const key_table_t scheduler_words = OPTIONS(scheduler_options);

static const conf_key_t dependency_options[] = {
    {"disable_remote_singleton", NOT_NEEDED("singleton looks at this cluster alone")},
    {"kill_invalid_depend", TURNS_ON(kill_invalid_dependents)},
    {"max_depend_depth", TUNING},
};
const key_table_t dependency_words = OPTIONS(dependency_options);

static const conf_key_t select_types[] = {
    {"select/cons_tres", TURNS_OFF(whole_nodes)},
    {"select/cons_res", TURNS_OFF(whole_nodes)},
    {"select/linear", TURNS_ON(whole_nodes)},
    {"select/serial", UNSUPPORTED("jobs are not limited to one CPU")},
    {"select/cray", UNSUPPORTED("Cray's own node management is not used")},
    {"select/cray_aries", UNSUPPORTED("Cray's own node management is not used")},
};
const key_table_t select_type_words = CHOICES(select_types);

enum { CORES = 0, THREADS = 1 << 0, MEMORY = 1 << 1, SOCKETS = 1 << 2 };

static void store_consumables(void *member, const conf_value_t *value) {
    settings_t *settings = member;
    settings->grain = value->number & THREADS ? GRAIN_THREAD : value->number & SOCKETS ? GRAIN_SOCKET : GRAIN_CORE;
    settings->ignore_memory = !(value->number & MEMORY);
}

#define CONSUMES(what) .store = store_consumables, .bare = (what)
#define NO_SHARED_GRES UNSUPPORTED("a GPU is not shared among jobs")

static const conf_key_t selection_options[] = {
    {"CR_CORE", HONOURED, CONSUMES(CORES)},
    {"CR_CORE_MEMORY", HONOURED, CONSUMES(CORES | MEMORY)},
    {"CR_CPU", HONOURED, CONSUMES(THREADS)},
    {"CR_CPU_MEMORY", HONOURED, CONSUMES(THREADS | MEMORY)},
    {"CR_MEMORY", HONOURED, CONSUMES(CORES | MEMORY)},
    {"CR_SOCKET", HONOURED, CONSUMES(SOCKETS)},
    {"CR_SOCKET_MEMORY", HONOURED, CONSUMES(SOCKETS | MEMORY)},
    {"CR_ALLOCATE_FULL_SOCKET", NOT_NEEDED("CR_Socket always gives whole sockets")},
    {"CR_CORE_DEFAULT_DIST_BLOCK", NOT_NEEDED("a node's sockets are always filled in order")},
    {"CR_LLN", TURNS_ON(least_loaded)},
    {"CR_NO_DIST_TOPO_BLOCK", NO_TOPOLOGY},
    {"CR_ONE_TASK_PER_CORE", TURNS_ON(one_task_per_core)},
    {"CR_PACK_NODES", UNSUPPORTED("a step's tasks are spread over the job's nodes")},
    {"ENFORCE_BINDING_GRES", UNSUPPORTED("cores near a job's GPUs are preferred, never insisted on")},
    {"LL_SHARED_GRES", NO_SHARED_GRES},
    {"MULTIPLE_SHARING_GRES_PJ", NO_SHARED_GRES},
    {"ONE_TASK_PER_SHARING_GRES", NO_SHARED_GRES},
    {"NHC_*", RETIRED},
    {"OTHER_CONS_*", RETIRED},
};
const key_table_t selection_words = CHOICES(selection_options);

static const conf_key_t fast_schedules[] = {
    {"0", UNSUPPORTED("a node has the hardware that its line claims, not what it finds")},
    {"1", HONOURED},
    {"2", TURNS_ON(trust_hardware)},
};
const key_table_t fast_schedule_words = CHOICES(fast_schedules);

static const conf_key_t node_daemon_options[] = {
    {"allow_ecores", NOT_NEEDED("every core counts")},
    {"config_overrides", TURNS_ON(trust_hardware)},
    {"conmgr_*", TUNING},
    {"contain_spank", PLUGIN},
    {"l3cache_as_socket", UNSUPPORTED("a socket is a package")},
    {"numa_node_as_socket", UNSUPPORTED("a socket is a package")},
    {"shutdown_on_reboot", NO_POWER_SAVING},
};
const key_table_t node_daemon_words = OPTIONS(node_daemon_options);

static const conf_key_t controller_options[] = {
    {"allow_user_triggers", UNSUPPORTED("there is no strigger; `jitney watch` reports every change")},
    {"cloud_dns", ADDRESS},
    {"cloud_reg_addrs", ADDRESS},
    {"conmgr_*", TUNING},
    {"disable_triggers", NOT_NEEDED("there is no strigger")},
    {"enable_configless", NOT_NEEDED("only the head ever reads this file")},
    {"enable_job_state_cache", TUNING},
    {"enable_rpc_queue", TUNING},
    {"enable_stepmgr", TUNING},
    {"idle_on_node_suspend", NO_POWER_SAVING},
    {"max_dbd_msg_action", DATABASE},
    {"max_powered_nodes", NO_POWER_SAVING},
    {"no_quick_restart", TUNING},
    {"node_reg_mem_percent", UNSUPPORTED("the shortfall of memory that drains a node is fixed")},
    {"power_save_*", NO_POWER_SAVING},
    {"preempt_send_user_signal", UNSUPPORTED("a job that is preempted gets SIGTERM, not its --signal")},
    {"reboot_from_controller", NO_POWER_SAVING},
    {"reconfig_on_restart", NOT_NEEDED("only the head ever reads this file")},
    {"rl_*", UNSUPPORTED("the limits on one user's requests are fixed")},
    {"user_resv_delete", UNSUPPORTED("only administrators delete reservations")},
    {"validate_nodeaddr_threads", TUNING},
};
const key_table_t controller_words = OPTIONS(controller_options);

static const conf_key_t launch_options[] = {
    {"batch_step_set_cpu_freq", NO_FREQUENCY},
    {"cray_net_exclusive", RETIRED},
    {"disable_send_gids", TUNING},
    {"enable_nss_slurm", UNSUPPORTED("every host must know the users itself")},
    {"lustre_no_flush", NOT_NEEDED("no cache is flushed")},
    {"mem_sort", RETIRED},
    {"mpir_use_nodeaddr", UNSUPPORTED("debuggers cannot attach through MPIR")},
    {"send_gids", RETIRED},
    {"slurmstepd_memlock*", TUNING},
    {"test_exec", NOT_NEEDED("each node says if it cannot run the program")},
    {"ulimit_pam_adopt", UNSUPPORTED("ssh sessions are not adopted into jobs")},
    {"use_interactive_step", TURNS_ON(launch.interactive_step)},
};
const key_table_t launch_words = OPTIONS(launch_options);

#define HIDES(kind) HONOURED, SETTING(bits, private_kinds), .bare = (kind)

static const conf_key_t private_data[] = {
    {"accounts", HIDES(PRIVATE_ACCOUNTS)},
    {"account", HIDES(PRIVATE_ACCOUNTS)},
    {"all", HIDES(~0)},
    {"cloud", NO_POWER_SAVING},
    {"events", NOT_NEEDED("sacctmgr lists no node events; `nodes` hides those of the stream")},
    {"jobs", HIDES(PRIVATE_JOBS)},
    {"job", HIDES(PRIVATE_JOBS)},
    {"nodes", HIDES(PRIVATE_NODES)},
    {"node", HIDES(PRIVATE_NODES)},
    {"none", HONOURED},
    {"partitions", HIDES(PRIVATE_PARTITIONS)},
    {"partition", HIDES(PRIVATE_PARTITIONS)},
    {"reservations", HIDES(PRIVATE_RESERVATIONS)},
    {"reservation", HIDES(PRIVATE_RESERVATIONS)},
    {"usage", HIDES(PRIVATE_USAGE)},
    {"users", HIDES(PRIVATE_USERS)},
    {"user", HIDES(PRIVATE_USERS)},
};
const key_table_t private_data_words = CHOICES(private_data);

#define PROLOG_AT_START NOT_NEEDED("Prolog runs on each of a job's nodes before the job starts")

static const conf_key_t prolog_flags[] = {
    {"Alloc", PROLOG_AT_START},
    {"Contain", UNSUPPORTED("ssh sessions are not adopted into jobs")},
    {"DeferBatch", PROLOG_AT_START},
    {"ForceRequeueOnFail", UNSUPPORTED("--no-requeue also holds when Prolog fails")},
    {"NoHold", UNSUPPORTED("salloc waits for the Prolog")},
    {"RunInJob", UNSUPPORTED("Prolog and Epilog run outside the job")},
    {"Serial", UNSUPPORTED("several jobs' Prolog and Epilog may run at once on a node")},
    {"X11", UNSUPPORTED("X11 is not forwarded")},
};
const key_table_t prolog_flag_words = OPTIONS(prolog_flags);

#define CHECKED_IN_ANY_STATE UNSUPPORTED("the health check runs whatever a node's state")

static const conf_key_t health_check_states[] = {
    {"ANY", HONOURED},
    {"CYCLE", NOT_NEEDED("each agent times its own checks")},
    {"ALLOC", CHECKED_IN_ANY_STATE},
    {"IDLE", CHECKED_IN_ANY_STATE},
    {"MIXED", CHECKED_IN_ANY_STATE},
    {"NONDRAINED_IDLE", CHECKED_IN_ANY_STATE},
    {"REBOOT_ONLY", CHECKED_IN_ANY_STATE},
    {"START_ONLY", CHECKED_IN_ANY_STATE},
};
const key_table_t health_check_state_words = CHOICES(health_check_states);

static const conf_key_t reconfiguration_flags[] = {
    {"KeepPartInfo", NOT_NEEDED("what scontrol changed is kept until the partition's own line changes")},
    {"KeepPartState", NOT_NEEDED("what scontrol changed is kept until the partition's own line changes")},
    {"KeepNodeStateFuture", NOT_NEEDED("what scontrol changed is kept until the file changes the node's State")},
    {"KeepPowerSaveSettings", NO_POWER_SAVING},
};
const key_table_t reconfiguration_words = OPTIONS(reconfiguration_flags);

#define BINDS(whether) \
    HONOURED, .store = store_flag, .offset = offsetof(settings_t, node.containment.unbound), .bare = !(whether)

static const conf_key_t task_plugins[] = {
    {"task/affinity", BINDS(true)},
    {"affinity", BINDS(true)},
    {"task/cgroup", BINDS(true)},
    {"cgroup", BINDS(true)},
    {"task/none", BINDS(false), .note = "jobs are not bound to their cores"},
    {"none", BINDS(false), .note = "jobs are not bound to their cores"},
    {"*", UNSUPPORTED("there are no other ways to confine a job")},
};
const key_table_t task_plugin_words = OPTIONS(task_plugins);

static const conf_key_t topologies[] = {
    {"topology/none", HONOURED},
    {"topology/default", HONOURED},
    {"topology/flat", HONOURED},
    {"*", NO_TOPOLOGY},
};
const key_table_t topology_words = OPTIONS(topologies);

static const conf_key_t store_flags[] = {
    {"job_comment", HONOURED, .note = "comments are always kept"},
    {"job_env", TURNS_ON(kept_contents.environment)},
    {"job_extra", UNSUPPORTED("there is no --extra")},
    {"job_script", TURNS_ON(kept_contents.script)},
    {"no_stdio", UNSUPPORTED("the names of a job's files are always kept")},
};
const key_table_t store_flag_words = OPTIONS(store_flags);
