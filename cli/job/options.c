#include "cli/job/options.h"

#include "cli/job/cpu_layout.h"
#include "cli/job/distribution.h"
#include "cli/job/gres.h"
#include "cli/job/mail.h"
#include "cli/job/values.h"

#define AT(member) .offset = offsetof(job_options_t, member)
#define NO_EFFECT .status = OPTION_WITHOUT_EFFECT
#define REFUSED .status = OPTION_REFUSED

#define NO_BURST_BUFFERS "there are no burst buffers"
#define NO_SPECIAL_CORES "cores are not set aside for the system"

// clang-format off
static const option_t options[] = {
    // What the job is called, and who pays
    {'J', "job-name", "NAME", "name the job", option_set_text, AT(request.name), "_JOB_NAME"},
    {0, "comment", "TEXT", "keep a note with the job", option_set_text, AT(request.comment)},
    {'A', "account", "NAME", "record this account for the job", option_set_text, AT(request.account), "_ACCOUNT"},
    {'q', "qos", "NAME", "record this quality of service", option_set_text, AT(request.qos), "_QOS"},
    {0, "reservation", "NAMES", "run on the nodes of one of these reservations", option_set_text, AT(request.reservation), "_RESERVATION"},
    {0, "wckey", "KEY", "record this workload key", option_set_text, AT(request.wckey), "_WCKEY"},
    {0, "uid", "USER", "submit as this user (root only)", option_set_text, AT(user)},
    {0, "gid", "GROUP", "submit with this group (root only)", option_set_text, AT(group)},

    // How much it needs
    {'N', "nodes", "MIN[-MAX]", "use this many nodes", .apply = set_node_counts},
    {'n', "ntasks", "COUNT", "make room for this many tasks", option_set_count, AT(request.tasks)},
    {0, "ntasks-per-node", "COUNT", "put this many tasks on each node", option_set_count, AT(request.tasks_per_node)},
    {0, "tasks-per-node", "COUNT", NULL, option_set_count, AT(request.tasks_per_node)},
    {'c', "cpus-per-task", "COUNT", "give each task this many CPUs", option_set_count, AT(request.cpus_per_task)},
    {0, "mincpus", "COUNT", "take at least this many CPUs on each node", option_set_count,
     AT(request.min_cpus_per_node)},
    {'O', "overcommit", NULL, "let the tasks on a node share one task's CPUs", option_set_flag,
     AT(request.overcommit), "_OVERCOMMIT"},
    {0, "mem", "SIZE", "take this memory on each node, such as 500M or 2G; 0 for all", set_memory, AT(memory),
     "_MEM_PER_NODE"},
    {0, "mem-per-cpu", "SIZE", "take this memory for each CPU", set_memory, AT(memory_per_cpu), "_MEM_PER_CPU"},
    {0, "tmp", "SIZE", "use nodes with this much scratch disk", set_size, AT(request.tmp_disk_mb)},
    {0, "exclusive", "[WHOM]", "take whole nodes; =user and =mcs are refused", set_exclusive, .variable = "_EXCLUSIVE"},
    {'s', "oversubscribe", NULL, "be willing to share CPUs with other jobs", .apply = set_oversubscribe},
    {'t', "time", "TIME", "stop the job after MINUTES, [HOURS:]MINUTES:SECONDS or DAYS-HOURS[:...]", set_time_limit,
     AT(request.time_limit_minutes), "_TIMELIMIT"},
    {0, "time-min", "TIME", "record the shortest time limit that would do", set_time_limit,
     AT(request.time_min_minutes)},

    // Where it runs
    {'M', "clusters", "NAMES", "insist on this cluster, or on `all`", option_set_text, AT(clusters),
     "SLURM_CLUSTERS _CLUSTERS"},
    {'M', "cluster", "NAMES", NULL, option_set_text, AT(clusters)},
    {'p', "partition", "NAMES", "run in one of these partitions", option_set_text, AT(request.partition), "_PARTITION"},
    {'w', "nodelist", "HOSTS", "include these nodes; with a slash, a file that lists them", option_set_text,
     AT(request.required_nodes)},
    {'F', "nodefile", "FILE", "include the nodes that FILE lists", option_set_text, AT(node_file)},
    {'x', "exclude", "HOSTS", "avoid these nodes; with a slash, a file that lists them", option_set_text,
     AT(request.excluded_nodes)},
    {'C', "constraint", "FEATURES", "use nodes with these features", option_set_text, AT(request.features),
     "_CONSTRAINT"},
    {'m', "distribution", "METHOD", "pass this order of tasks on, in SLURM_DISTRIBUTION", set_distribution,
     .variable = "_DISTRIBUTION"},
    {0, "prefer", "FEATURES", "use nodes with these features too, if such are free", option_set_text,
     AT(request.preferred_features)},
    {0, "contiguous", NULL, "use neighbouring nodes", option_set_flag, AT(request.contiguous)},
    {0, "spread-job", NULL, "use as many nodes as it can, evenly", option_set_flag, AT(request.spread), "_SPREAD_JOB"},
    {0, "use-min-nodes", NULL, "take as few of a range of nodes as will do", option_set_flag, AT(request.fewest_nodes),
     "_USE_MIN_NODES"},
    {0, "sockets-per-node", "COUNT", "use nodes with this many sockets", set_layout_count, AT(request.min_sockets)},
    {0, "cores-per-socket", "COUNT", "use nodes with this many cores in a socket", set_layout_count,
     AT(request.min_cores_per_socket)},
    {0, "threads-per-core", "COUNT", "use this many of each core's threads", set_layout_count,
     AT(request.threads_per_core), "_THREADS_PER_CORE"},
    {'B', "extra-node-info", "S[:C[:T]]", "the three above at once", .apply = set_layout_counts},
    {0, "ntasks-per-socket", "COUNT", "put no more tasks on a socket", option_set_count, AT(request.tasks_per_socket)},
    {0, "ntasks-per-core", "COUNT", "put no more tasks on a core", option_set_count, AT(request.tasks_per_core)},
    {0, "hint", "KIND", "multithread; or, for one thread a core, nomultithread, compute_bound or memory_bound",
     set_layout_hint, .variable = "SLURM_HINT _HINT"},

    // GPUs and other counted things
    {0, "gres", "LIST", "take these on each node: gpu:2, gpu:a100:1,nvme:100G, ...", set_gres, AT(typed.gres), "_GRES"},
    {'G', "gpus", "[TYPE:]COUNT", "take this many GPUs in all", set_gres, AT(typed.gpus), "_GPUS"},
    {0, "gpus-per-node", "[TYPE:]COUNT", "take this many GPUs on each node", set_gres, AT(typed.gpus_per_node),
     "_GPUS_PER_NODE"},
    {0, "gpus-per-socket", "[TYPE:]COUNT", "take this many GPUs for each of --sockets-per-node", set_gres,
     AT(typed.gpus_per_socket), "_GPUS_PER_SOCKET"},
    {0, "gpus-per-task", "[TYPE:]COUNT", "give each task this many GPUs", set_gres, AT(typed.gpus_per_task),
     "_GPUS_PER_TASK"},
    {0, "ntasks-per-gpu", "COUNT", "make room for this many tasks for each GPU", option_set_count,
     AT(request.tasks_per_gpu)},
    {0, "gpu-bind", "TYPE", "which GPUs each task sees: none for all, single:TASKS, per_task:GPUS, map_gpu:LIST, ...",
     set_gpu_bind, AT(gpu_bind), "_GPU_BIND"},
    {0, "cpus-per-gpu", "COUNT", "take this many CPUs for each GPU", option_set_count, AT(request.cpus_per_gpu),
     "_CPUS_PER_GPU"},
    {0, "mem-per-gpu", "SIZE", "take this memory for each GPU", set_memory, AT(memory_per_gpu), "_MEM_PER_GPU"},
    {'L', "licenses", "LIST", "hold these licenses: matlab:2,ansys", option_set_text, AT(request.licenses)},

    // When it runs
    {'b', "begin", "TIME", "start no sooner than 16:00, now+1hour, 2030-01-31T08:00, ...", set_timestamp,
     AT(request.begin_time_ms)},
    {0, "deadline", "TIME", "drop the job once it cannot end by then", set_timestamp, AT(request.deadline_ms)},
    {'d', "dependency", "LIST", "wait for other jobs: afterok:7, afterany:7:8, singleton, ...", option_set_text,
     AT(request.dependency)},
    {0, "kill-on-invalid-dep", "yes|no", "cancel the job if a dependency can never be met", set_yes_or_no,
     AT(request.kill_on_invalid_dependency)},
    {'H', "hold", NULL, "wait for `scontrol release`", option_set_flag, AT(hold)},
    {0, "nice", "[AMOUNT]", "record a lowering of its priority, by 100 if not said", .apply = set_nice},
    {0, "priority", "NUMBER", "fix its priority, or TOP (administrators only)", .apply = set_priority},
    {0, "test-only", NULL, "say when and where it would start, and submit nothing", option_set_flag, AT(test_only)},

    // How it runs
    {'D', "chdir", "DIR", "run in this folder", option_set_text, AT(request.work_dir)},
    {'i', "input", "PATTERN", "read standard input from this file", set_file_pattern, AT(request.input), "_INPUT"},
    {'o', "output", "PATTERN", "write output to this file; %j is the job's id, %x its name", set_file_pattern,
     AT(request.output), "_OUTPUT"},
    {'e', "error", "PATTERN", "write error output to this file", set_file_pattern, AT(request.error_output), "_ERROR"},
    {0, "open-mode", "append|truncate", "keep or drop what those files hold", set_open_mode, .variable = "_OPEN_MODE"},
    {0, "export", "LIST", "pass on ALL variables, NONE, or [ALL,]NAME[=VALUE],...", option_set_text, AT(export),
     "_EXPORT"},
    {0, "propagate", "[LIMITS]", "pass on these resource limits, such as STACK,NOFILE; or ALL or NONE",
     .apply = set_propagate},
    {0, "signal", "[B:]SIGNAL[@SECONDS]", "send a signal that long before the time limit; B: to the script",
     set_warning_signal, .variable = "_SIGNAL"},
    {'k', "no-kill", "[off]", "carry on if one of its nodes fails", set_no_kill, .variable = "_NO_KILL"},
    {0, "mail-type", "EVENTS", "when to send mail, if the site has a MailProg: BEGIN, END, FAIL, ALL, ...", .apply = add_mail_types},
    {0, "mail-user", "ADDRESS", "to whom; by default, to you", option_set_text, AT(request.mail_user)},

    // The command itself
    {'Q', "quiet", NULL, "print only errors", option_set_flag, AT(quiet)},
    {'v', "verbose", NULL, "print what is being asked for", option_set_flag, AT(verbose), "_DEBUG"},
    {'h', NULL, NULL, NULL, option_set_flag, AT(help)},

    {0, "acctg-freq", "INTERVALS", "usage is not sampled", .variable = "_ACCTG_FREQ", NO_EFFECT},
    {0, "profile", "KINDS", "usage is not sampled", .variable = "_PROFILE", NO_EFFECT},
    {0, "cpu-freq", "RANGE", "clock speeds are left alone", NO_EFFECT},
    {0, "power", "FLAGS", "power is not capped", .variable = "_POWER", NO_EFFECT},
    {0, "mem-bind", "KIND", "the kernel places memory", .variable = "_MEM_BIND", NO_EFFECT},
    {0, "network", "KIND", "networks need no setting up", .variable = "_NETWORK", NO_EFFECT},
    {0, "switches", "COUNT[@TIME]", "all nodes count as on one switch",
     .variable = "_REQ_SWITCH _WAIT4SWITCH", NO_EFFECT},
    {0, "delay-boot", "MINUTES", "nodes are never rebooted", .variable = "_DELAY_BOOT", NO_EFFECT},
    {0, "wait-all-nodes", "0|1", "jobs get only nodes that are up", .variable = "_WAIT_ALL_NODES", NO_EFFECT},
    {0, "gpu-freq", "SPEED", "clock speeds are left alone", .variable = "_GPU_FREQ", NO_EFFECT},
    {0, "gres-flags", "FLAGS", "cores near a job's GPUs are preferred, never insisted on",
     .variable = "_GRES_FLAGS", NO_EFFECT},

    {'S', "core-spec", "COUNT", NO_SPECIAL_CORES, accept_none, .variable = "_CORE_SPEC", REFUSED},
    {0, "thread-spec", "COUNT", NO_SPECIAL_CORES, accept_none, .variable = "_THREAD_SPEC", REFUSED},
    {0, "reboot", NULL, "nodes are never rebooted", REFUSED},
    {0, "bb", "SPEC", NO_BURST_BUFFERS, accept_empty, REFUSED},
    {0, "bbf", "FILE", NO_BURST_BUFFERS, REFUSED},
    {0, "container", "BUNDLE", "start the container from the script", accept_empty, .variable = "_CONTAINER", REFUSED},
    {0, "context", "CONTEXT", "SELinux contexts are not set", REFUSED},
    {0, "mcs-label", "LABEL", "nodes are not kept apart by label", accept_empty, REFUSED},
    {0, "cluster-constraint", "FEATURES", "there are no federations", accept_empty, REFUSED},
};
// clang-format on

const command_line_t job_command_line = {.options = options, .option_count = COUNT_OF(options)};
