#include "cli/job/options.h"

#include "cli/job/cpu_layout.h"
#include "cli/job/distribution.h"
#include "cli/job/mail.h"
#include "cli/job/values.h"

#define AT(member) .offset = offsetof(job_options_t, member)
#define NO_EFFECT .status = OPTION_WITHOUT_EFFECT
#define REFUSED .status = OPTION_REFUSED

#define NO_GRES "GPUs and other generic resources are not handed out"
#define NO_BURST_BUFFERS "there are no burst buffers"
#define NO_SPECIAL_CORES "cores are not set aside for the system"
#define IF_NODES_AGREE "; refused unless the nodes are like that"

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
    {0, "contiguous", NULL, "want neighbouring nodes; refused if it may get several", option_set_flag, AT(contiguous)},
    {0, "spread-job", NULL, "want many nodes; refused if it may get several", option_set_flag, AT(spread),
     "_SPREAD_JOB"},
    {0, "use-min-nodes", NULL, "take the smaller count of --nodes; refused with a range and --ntasks", option_set_flag,
     AT(fewest_nodes), "_USE_MIN_NODES"},
    {0, "sockets-per-node", "COUNT", "want this many sockets" IF_NODES_AGREE, set_layout_count, AT(layout.sockets)},
    {0, "cores-per-socket", "COUNT", "want this many cores" IF_NODES_AGREE, set_layout_count, AT(layout.cores)},
    {0, "threads-per-core", "COUNT", "want this many threads" IF_NODES_AGREE, set_layout_count, AT(layout.threads),
     "_THREADS_PER_CORE"},
    {'B', "extra-node-info", "S[:C[:T]]", "the three above at once", .apply = set_layout_counts},
    {0, "ntasks-per-socket", "COUNT", "want no more tasks on a socket; refused if more could land there",
     option_set_count, AT(layout.tasks_per_socket)},
    {0, "ntasks-per-core", "COUNT", "want no more tasks on a core; refused if more could land there",
     option_set_count, AT(layout.tasks_per_core)},
    {0, "hint", "KIND", "[no]multithread, compute_bound or memory_bound" IF_NODES_AGREE, set_layout_hint,
     .variable = "SLURM_HINT _HINT"},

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
    {0, "gpu-bind", "KIND", "jobs have no GPUs", .variable = "_GPU_BIND", NO_EFFECT},
    {0, "gpu-freq", "SPEED", "jobs have no GPUs", .variable = "_GPU_FREQ", NO_EFFECT},
    {0, "gres-flags", "FLAGS", "jobs have no generic resources", .variable = "_GRES_FLAGS", NO_EFFECT},

    {0, "gres", "LIST", NO_GRES, accept_none, .variable = "_GRES", REFUSED},
    {'G', "gpus", "COUNT", NO_GRES, accept_none, .variable = "_GPUS", REFUSED},
    {0, "gpus-per-node", "COUNT", NO_GRES, accept_none, .variable = "_GPUS_PER_NODE", REFUSED},
    {0, "gpus-per-socket", "COUNT", NO_GRES, accept_none, REFUSED},
    {0, "gpus-per-task", "COUNT", NO_GRES, accept_none, .variable = "_GPUS_PER_TASK", REFUSED},
    {0, "cpus-per-gpu", "COUNT", NO_GRES, .variable = "_CPUS_PER_GPU", REFUSED},
    {0, "mem-per-gpu", "SIZE", NO_GRES, .variable = "_MEM_PER_GPU", REFUSED},
    {0, "ntasks-per-gpu", "COUNT", NO_GRES, REFUSED},
    {'L', "licenses", "LIST", "licenses are not counted", accept_none, REFUSED},
    {'S', "core-spec", "COUNT", NO_SPECIAL_CORES, accept_none, .variable = "_CORE_SPEC", REFUSED},
    {0, "thread-spec", "COUNT", NO_SPECIAL_CORES, accept_none, .variable = "_THREAD_SPEC", REFUSED},
    {0, "prefer", "FEATURES", "features can be required, with --constraint, but not preferred", accept_empty, REFUSED},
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
