// The commands inside `jitney`. Each gets the arguments from its own name on, and returns the exit status.
#pragma once

// Its name, its function, and a line for `jitney --help`.
// clang-format off
#define COMMANDS(C) \
    /* the cluster */ \
    C("up", up_main, "start a cluster on this machine") \
    C("down", down_main, "stop it, keeping the queue") \
    C("status", status_main, "show its daemons and where their logs are") \
    C("backup", backup_main, "copy its database to a file, while it runs") \
    C("restore", backup_main, "bring such a copy back") \
    \
    /* its configuration */ \
    C("config", config_main, "check a slurm.conf, and say what of it is honoured") \
    C("simulate", simulate_main, "replay a log of jobs under scheduling policies") \
    \
    /* its hosts */ \
    C("init", hosts_main, "make this host the head of a cluster that others can join") \
    C("join", hosts_main, "make this host a member of a cluster") \
    C("key", hosts_main, "list, add and revoke the keys of hosts and monitors; make tokens") \
    C("doctor", doctor_main, "check users, shared folders and versions on every node") \
    \
    /* submitting and cancelling */ \
    C("sbatch", sbatch_main, "submit a job script") \
    C("srun", srun_main, "run a program as parallel tasks, in a job") \
    C("salloc", salloc_main, "get a job for a shell or a command") \
    C("scancel", scancel_main, "cancel or signal jobs") \
    \
    /* looking */ \
    C("squeue", squeue_main, "list jobs") \
    C("sinfo", sinfo_main, "list partitions and nodes") \
    C("why", why_main, "explain why a job waits, or why it ended") \
    C("sacct", sacct_main, "list jobs past and present, with what they used") \
    C("sstat", sstat_main, "show what running steps have used so far") \
    C("sprio", sprio_main, "list what waiting jobs' priorities are made of") \
    C("sshare", sshare_main, "list the shares and usage of accounts and users") \
    C("sdiag", sdiag_main, "show what the controller has spent its time on") \
    C("seff", seff_main, "show how well a job used its CPUs and memory") \
    C("report", report_main, "add up hours, waits and efficiency by user, account or partition") \
    \
    /* changing */ \
    C("scontrol", scontrol_main, "show and change jobs, nodes and partitions") \
    C("sacctmgr", sacctmgr_main, "show and change accounts, users, QOS and their limits") \
    C("web", web_main, "serve a live dashboard, and metrics for Prometheus") \
    C("watch", watch_main, "print a line for each change, as it happens") \
    C("wait", wait_main, "wait for jobs to end, and exit with their status") \
    C("logs", logs_main, "print a job's output, from any host") \
    \
    C("version", version_main, "show the version")
// clang-format on

#define DECLARE_COMMAND(name, function, summary) int function(int argc, char **argv);
COMMANDS(DECLARE_COMMAND)
