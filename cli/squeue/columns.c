#include "cli/squeue/columns.h"

#include "cli/squeue/cells.h"
#include "common/protocol/job.h"

// A member's path in C is its path in messages.
#define MEMBER(reader, path) .read = reader, #path, offsetof(job_row_t, path)
#define TEXT(path, if_empty) MEMBER(queue_read_text, path), if_empty
#define HOSTS(path, if_empty) TEXT(path, if_empty), queue_rank_host
#define NUMBER(path) MEMBER(queue_read_number, path)
#define TIME(path) MEMBER(queue_read_time, path)
#define MINUTES(path) MEMBER(queue_read_minutes, path)
#define WISH(path, if_none) MEMBER(queue_read_wish, path), if_none
#define GRES(path) MEMBER(queue_read_gres, path)
#define ALWAYS(text) column_read_constant, .otherwise = text

#define NONE "(null)"
#define OUTPUT_NEEDS "job.request.output job.request.work_dir output_path"

static const column_t columns[] = {
    // Who and what
    {'i', "JobArrayID", "JOBID", .read = queue_read_job_id, "job.array.throttle", .sort_key = queue_rank_job_id},
    {'A', "JobID", "JOBID", NUMBER(job.id)},
    {'F', "ArrayJobID", "ARRAY_JOB_ID", .read = queue_read_array_id},
    {'K', "ArrayTaskID", "ARRAY_TASK_ID", .read = queue_read_task, "job.array.throttle", .sort_key = queue_rank_task},
    {'j', "Name", "NAME", TEXT(job.request.name, NONE)},
    {'u', "UserName", "USER", TEXT(job.user, "nobody")},
    {'U', "UserID", "UID", NUMBER(job.uid)},
    {'g', "GroupName", "GROUP", TEXT(job.group, "nobody")},
    {'G', "GroupID", "GROUP", NUMBER(job.gid)},
    {'a', "Account", "ACCOUNT", TEXT(job.request.account, NONE)},
    {'q', "QOS", "QOS", TEXT(job.request.qos, NONE)},
    {'v', "Reservation", "RESERVATION", TEXT(reservation, NONE)},
    {'w', "WCKey", "WCKEY", TEXT(job.request.wckey, NONE)},
    {'k', "Comment", "COMMENT", TEXT(job.request.comment, NONE)},
    {0, "admin_comment", "ADMIN_COMMENT", TEXT(job.admin_comment, NONE)},
    {'o', "Command", "COMMAND", .read = queue_read_command, "job.request.command job.request.arguments"},
    {'Z', "WorkDir", "WORK_DIR", TEXT(job.request.work_dir, NONE)},
    {0, "StdIn", "STDIN", TEXT(input_path, "/dev/null")},
    {0, "StdOut", "STDOUT", .read = queue_read_output, OUTPUT_NEEDS},
    {0, "StdErr", "STDERR", .read = queue_read_error_output, "job.request.error_output " OUTPUT_NEEDS},
    {0, "AllocNodes", "ALLOC_NODES", TEXT(job.request.submit_host, NONE)},
    {0, "AllocSID", "ALLOC_SID", NUMBER(job.request.submit_session)},
    {0, "Cluster", "CLUSTER", .read = queue_read_cluster, .role = QUEUE_NEEDS_CLUSTER},

    // How it stands
    {'T', "State", "STATE", .read = queue_read_state},
    {'t', "StateCompact", "ST", .read = queue_read_state_code},
    {'r', "Reason", "REASON", TEXT(reason, "None")},
    {'R', "ReasonList", "NODELIST(REASON)", .read = queue_read_nodes_or_reason, "reason node_list", .overflows = true},
    {'E', "Dependency", "DEPENDENCY", TEXT(dependency, NONE)},
    {'Q', "PriorityLong", "PRIORITY", NUMBER(priority), .sort_key = queue_rank_priority},
    {'p', "Priority", "PRIORITY", .read = queue_read_priority_fraction, "priority", .sort_key = queue_rank_priority},
    {'y', "Nice", "NICE", NUMBER(job.request.nice)},
    {0, "Requeue", "REQUEUE", .read = queue_read_requeue, "job.request.requeue"},
    {0, "RestartCnt", "RESTART_COUNT", NUMBER(job.restarts)},
    {0, "exit_code", "EXIT_CODE", .read = queue_read_exit_status, "job.exit_code job.exit_signal"},

    // Where, and how much
    {'P', "Partition", "PARTITION", .read = queue_read_partition},
    {'N', "NodeList", "NODELIST", HOSTS(node_list, ""), .overflows = true},
    {'Y', "SchedNodes", "SCHEDNODES", HOSTS(planned_nodes, NONE), .overflows = true},
    {'B', "BatchHost", "EXEC_HOST", HOSTS(batch_host, "n/a")},
    {'n', "ReqNodes", "REQ_NODES", HOSTS(job.request.required_nodes, "")},
    {'x', "ExcNodes", "EXC_NODES", HOSTS(job.request.excluded_nodes, "")},
    {'f', "Feature", "FEATURES", TEXT(job.request.features, NONE)},
    {'D', "NumNodes", "NODES", NUMBER(node_count)},
    {0, "MaxNodes", "MAX_NODES", .read = queue_read_max_nodes, "node_count job.request.max_nodes"},
    {'C', "NumCPUs", "CPUS", NUMBER(cpu_count)},
    {0, "MaxCPUs", "MAX_CPUS", NUMBER(cpu_count)},
    {'c', "MinCPUs", "MIN_CPUS", NUMBER(min_cpus_per_node)},
    {0, "NumTasks", "TASKS", NUMBER(task_count)},
    {0, "cpus-per-task", "CPUS_PER_TASK", .read = queue_read_cpus_per_task, "job.request.cpus_per_task"},
    {0, "NTPerNode", "NTASKS_PER_NODE", NUMBER(job.request.tasks_per_node)},
    {'m', "MinMemory", "MIN_MEMORY", .read = queue_read_memory, "memory_mb memory_per_cpu_mb"},
    {'d', "MinTmpDisk", "MIN_TMP_DISK", MEMBER(queue_read_size, job.request.tmp_disk_mb)},
    {'h', "OverSubscribe Shared", "OVER_SUBSCRIBE", .read = queue_read_sharing,
     "exclusive sharing job.request.oversubscribe"},
    {0, "tres-alloc", "TRES_ALLOC", .read = queue_read_tres, "cpu_count total_memory_mb node_count tres"},
    {0, "Prefer", "PREFER", TEXT(job.request.preferred_features, NONE)},
    {'O', "Contiguous", "CONTIGUOUS", MEMBER(queue_read_flag, job.request.contiguous)},
    {'H', "Sockets", "SOCKETS_PER_NODE", WISH(job.request.min_sockets, "*")},
    {'I', "Cores", "CORES_PER_SOCKET", WISH(job.request.min_cores_per_socket, "*")},
    {'J', "Threads", "THREADS_PER_CORE", WISH(job.request.threads_per_core, "*")},
    {'z', "SCT", "S:C:T", .read = queue_read_layout,
     "job.request.min_sockets job.request.min_cores_per_socket job.request.threads_per_core"},
    {0, "NTPerCore", "NTASKS_PER_CORE", WISH(job.request.tasks_per_core, "N/A")},
    {0, "NTPerSocket", "NTASKS_PER_SOCKET", WISH(job.request.tasks_per_socket, "N/A")},
    {0, "tres-per-job", "TRES_PER_JOB", GRES(job.request.gres_per_job)},
    {'b', "tres-per-node Gres", "TRES_PER_NODE", GRES(job.request.gres_per_node)},
    {0, "tres-per-socket", "TRES_PER_SOCKET", GRES(job.request.gres_per_socket)},
    {0, "tres-per-task", "TRES_PER_TASK", GRES(job.request.gres_per_task)},
    {0, "cpus-per-tres", "CPUS_PER_TRES", MEMBER(queue_read_per_gpu, job.request.cpus_per_gpu)},
    {0, "mem-per-tres", "MEM_PER_TRES", MEMBER(queue_read_per_gpu, job.request.memory_per_gpu_mb)},
    {'W', "Licenses", "LICENSES", TEXT(job.request.licenses, NONE)},

    // When
    {'V', "SubmitTime", "SUBMIT_TIME", TIME(job.submit_time_ms)},
    {0, "EligibleTime", "ELIGIBLE_TIME", TIME(eligible_time_ms)},
    {0, "AccrueTime", "ACCRUE_TIME", TIME(accrue_time_ms)},
    {'S', "StartTime", "START_TIME", TIME(start_time_ms), .sort_key = queue_rank_start_time},
    {'e', "EndTime", "END_TIME", .read = queue_read_end_time,
     "start_time_ms end_time_ms job.request.time_limit_minutes"},
    {0, "Deadline", "DEADLINE", TIME(job.request.deadline_ms)},
    {'M', "TimeUsed", "TIME", MEMBER(queue_read_seconds, run_time_s), .overflows = true},
    {'l', "TimeLimit", "TIME_LIMIT", MINUTES(job.request.time_limit_minutes), .overflows = true},
    {'L', "TimeLeft", "TIME_LEFT", .read = queue_read_time_left, "run_time_s job.request.time_limit_minutes",
     .overflows = true},
    {0, "MinTime", "TIME_MIN", MINUTES(job.request.time_min_minutes)},
    {0, "PendingTime", "PENDING_TIME", .read = queue_read_pending_time,
     "job.submit_time_ms job.start_time_ms job.end_time_ms", .role = QUEUE_NEEDS_CLUSTER},
    {0, "LastSchedEval", "LAST_SCHED_EVAL", .read = queue_read_evaluation_time, "job.submit_time_ms job.start_time_ms",
     .role = QUEUE_NEEDS_CLUSTER},

    // What no job can ask for or have: these show what Slurm shows for a job that has not
    {0, "AssocID", "ASSOC_ID", ALWAYS("0")},
    {0, "BatchFlag", "BATCH_FLAG", .read = queue_read_batch_flag, "job.interactive"},
    {0, "BoardsPerNode", "BOARDS_PER_NODE", ALWAYS("0")},
    {0, "BurstBuffer", "BURST_BUFFER", ALWAYS(NONE)},
    {0, "BurstBufferState", "BURST_BUFFER_STATE", ALWAYS(NONE)},
    {0, "ClusterFeature", "CLUSTER_FEATURES", ALWAYS(NONE)},
    {0, "Container", "CONTAINER", ALWAYS(NONE)},
    {'X', "CoreSpec", "CORE_SPEC", ALWAYS("N/A")},
    {0, "DelayBoot", "DELAY_BOOT", ALWAYS("0:00")},
    {0, "DerivedEC", "DERIVED_EC", ALWAYS("0")},
    {0, "HetJobID PackJobID", "HET_JOB_ID", ALWAYS("N/A")},
    {0, "HetJobIDSet PackJobIDSet", "HET_JOB_ID_SET", ALWAYS("N/A")},
    {0, "HetJobOffset PackJobOffset", "HET_JOB_OFFSET", ALWAYS("N/A")},
    {0, "MCSLabel", "MCSLABEL", ALWAYS(NONE)},
    {0, "Network", "NETWORK", ALWAYS(NONE)},
    {0, "NTPerBoard", "NTASKS_PER_BOARD", ALWAYS("0")},
    {0, "Origin", "ORIGIN", ALWAYS("NA")},
    {0, "OriginRaw", "ORIGIN_RAW", ALWAYS("NA")},
    {0, "PreemptTime", "PREEMPT_TIME", TIME(job.preempt_time_ms)},
    {0, "Profile", "PROFILE", ALWAYS("NotSet")},
    {0, "Reboot", "REBOOT", ALWAYS("0")},
    {0, "ReqSwitch", "REQ_SWITCH", ALWAYS("0")},
    {0, "ResizeTime", "RESIZE_TIME", ALWAYS("N/A"), .overflows = true},
    {'s', "SelectJobInfo", "", ALWAYS("")},
    {0, "SiblingsActive", "ACTIVE_SIBLINGS", ALWAYS("NA")},
    {0, "SiblingsActiveRaw", "ACTIVE_SIBLINGS_RAW", ALWAYS("NA")},
    {0, "SiblingsViable", "VIABLE_SIBLINGS", ALWAYS("NA")},
    {0, "SiblingsViableRaw", "VIALBLE_SIBLINGS_RAW", ALWAYS("NA")}, // as Slurm spells it
    {0, "SPerBoard", "SOCKETS_PER_BOARD", ALWAYS("0")},
    {0, "system_comment", "SYSTEM_COMMENT", ALWAYS(NONE)},
    {0, "tres-bind", "TRES_BIND", ALWAYS("N/A")},
    {0, "tres-freq", "TRES_FREQ", ALWAYS("N/A")},
    {0, "Wait4Switch", "WAIT4SWITCH", ALWAYS("0:00")},
};

const column_set_t squeue_columns = {
    .columns = columns,
    .count = COUNT_OF(columns),
    .unknown_letter = "squeue: error: Invalid job format specification: ",
    .unknown_name = "squeue: error: Invalid job format specification: ",
};
