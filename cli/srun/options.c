#include "cli/srun/options.h"

#include "cli/job/tenancy.h"
#include "cli/job/values.h"
#include "common/notation/cpu_bind.h"
#include "common/protocol/mpi.h"

static bool set_number(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 0, INT32_MAX, OPTION_MEMBER(int64_t, target, option)) ||
           fail(error, "Invalid numeric value \"%s\" for --%s.", value, option->name);
}

static bool set_job_id(void *target, const option_t *option, const char *value, char **error) {
    return text_to_integer(value, 1, INT64_MAX, OPTION_MEMBER(int64_t, target, option)) ||
           reject_value(target, option, error);
}

static bool set_kill_on_bad_exit(void *target, const option_t *option, const char *value, char **error) {
    int64_t number = 0;
    if (!text_to_integer(text_or(value, "1"), 0, INT32_MAX, &number)) {
        return reject_value(target, option, error);
    }
    ((srun_options_t *)target)->kill_on_bad_exit = number ? PREFER_YES : PREFER_NO;
    return true;
}

static bool set_cpu_bind(void *target, const option_t *option, const char *value, char **error) {
    AUTO(cpu_bind_clear) cpu_bind_t bind = {0};
    return cpu_bind_parse(value, &bind, error) && option_set_text(target, option, value, error);
}

#define AT(member) .offset = offsetof(srun_options_t, member)
#define NO_EFFECT .status = OPTION_WITHOUT_EFFECT
#define REFUSED .status = OPTION_REFUSED

// clang-format off
static bool set_mpi(void *target, const option_t *option, const char *value, char **error) {
    return (text_equal(value, MPI_TYPE_LIST) || mpi_type_check(value, error)) && option_set_text(target, option, value, error);
}

static const option_t options[] = {
    // Where the step runs
    {0, "jobid", "ID", "run in this job, and ask for none", set_job_id, AT(job_id)},
    {'I', "immediate", "[SECONDS]", "give up unless it can start at once, or that soon", set_immediate, AT(immediate_s),
     "_IMMEDIATE"},
    {0, "exact", NULL, "take only the CPUs that the tasks need; -c and --exclusive imply it", option_set_flag,
     AT(wishes.exact), "_EXACT"},
    {0, "whole", NULL, "take all of the job's CPUs on the step's nodes even so", option_set_flag, AT(whole), "_WHOLE"},
    {0, "overlap", NULL, "share CPUs, memory and GPUs with the job's other steps", option_set_flag, AT(wishes.overlap),
     "_OVERLAP"},
    {0, "external-launcher", NULL, NULL, option_set_flag, AT(wishes.overlap), "_EXTERNAL_LAUNCHER"},
    {0, "interactive", NULL, NULL, option_set_flag, AT(wishes.interactive)},
    {'r', "relative", "COUNT", "leave out this many of the job's first nodes", set_number, AT(wishes.first_node)},
    {0, "cpu-bind", "TYPE", "bind tasks to none, threads, cores, sockets, map_cpu:LIST, mask_cpu:LIST, ...", set_cpu_bind,
     AT(wishes.cpu_bind), "_CPU_BIND"},
    {0, "cpu_bind", "TYPE", NULL, set_cpu_bind, AT(wishes.cpu_bind)},

    // What it runs
    {'D', "chdir", "DIR", "run in this folder", option_set_text, AT(job.request.work_dir), "_WORKING_DIR _REMOTE_CWD"},
    {0, "multi-prog", NULL, "the program is a file with lines of RANKS PROGRAM [ARGUMENT...]", option_set_flag,
     AT(multi_prog)},
    {0, "mpi", "TYPE", "serve MPI ranks by pmi2 (MPICH), pmix (Open MPI) or none; list shows which there are", set_mpi, AT(wishes.mpi), "_MPI_TYPE"},
    {0, "export", "LIST", "pass on ALL variables, NONE, or [ALL,]NAME[=VALUE],...", option_set_text, AT(job.export),
     "SLURM_EXPORT_ENV SRUN_EXPORT_ENV"},
    {'E', "preserve-env", NULL, "leave SLURM_NNODES and SLURM_NTASKS as the job has them", option_set_flag,
     AT(wishes.preserve_counts)},
    {0, "prolog", "PROGRAM", "run this here before the step, in place of SrunProlog", option_set_text, AT(prolog),
     "_PROLOG"},
    {0, "epilog", "PROGRAM", "run this here after the step, in place of SrunEpilog", option_set_text, AT(epilog),
     "_EPILOG"},
    {0, "task-prolog", "PROGRAM", "run this before each task, as TaskProlog is", option_set_text, AT(task_prolog),
     "_TASK_PROLOG"},
    {0, "task-epilog", "PROGRAM", "run this after each task", option_set_text, AT(task_epilog), "_TASK_EPILOG"},

    // Input and output
    {'i', "input", "MODE", "pass input to all tasks, none, or one rank; or read a file, with %t one for each task",
     set_file_pattern, AT(job.request.input), "SLURM_STDINMODE SRUN_INPUT"},
    {'o', "output", "MODE", "show the output of all, none or one rank; or write a file, with %t one for each task",
     set_file_pattern, AT(job.request.output), "SLURM_STDOUTMODE SRUN_OUTPUT"},
    {'e', "error", "MODE", "the same for error output", set_file_pattern, AT(job.request.error_output),
     "SLURM_STDERRMODE SRUN_ERROR"},
    {'l', "label", NULL, "begin each line with its task's rank", option_set_flag, AT(label), "_LABELIO"},
    {'u', "unbuffered", NULL, "pass output on at once, without waiting for whole lines", option_set_flag, AT(unbuffered),
     "_UNBUFFEREDIO"},
    {0, "pty", NULL, "give task 0 a terminal, and the others no input or output", option_set_flag, AT(terminal)},

    // How it ends
    {'K', "kill-on-bad-exit", "[0|1]", "kill the other tasks when one fails", set_kill_on_bad_exit,
     .variable = "_KILL_BAD_EXIT"},
    {'W', "wait", "SECONDS", "kill the other tasks this long after the first has ended; 0 for never", set_number,
     AT(wait_s), "_WAIT"},
    {'X', "disable-status", NULL, "pass Ctrl-C on to the tasks", option_set_flag, AT(disable_status), "_DISABLE_STATUS"},
    {0, "quit-on-interrupt", NULL, "end the step at the first Ctrl-C", option_set_flag, AT(quit_on_interrupt)},

    {'T', "threads", "COUNT", "srun needs no threads to reach its nodes", NO_EFFECT},
    {0, "msg-timeout", "SECONDS", "MessageTimeout counts", NO_EFFECT},
    {0, "slurmd-debug", "LEVEL", "nodes log to their own files", NO_EFFECT},
    {0, "accel-bind", "KIND", "tasks see all of their step's devices", NO_EFFECT},
    {0, "compress", "[TYPE]", "nothing is copied to the nodes", NO_EFFECT},

    {0, "bcast", "[PATH]", "programs are not copied to the nodes", REFUSED},
    {0, "bcast-exclude", "LIST", "programs are not copied to the nodes", REFUSED},
    {0, "send-libs", "[yes|no]", "programs are not copied to the nodes", REFUSED},
    {0, "het-group", "LIST", "there are no heterogeneous jobs", REFUSED},
    {0, "resv-ports", "[COUNT]", "ports are not reserved", REFUSED},
    {0, "x11", "[WHERE]", "X11 is not forwarded", REFUSED},
    {'Z', "no-allocate", NULL, "nodes obey only the controller", REFUSED},
};
// clang-format on

const command_line_t srun_command_line = {
    .program = "srun",
    .operands = "PROGRAM [ARGUMENT...]",
    .summary = "Runs a program as the tasks of a step: within the job that srun itself runs in, or else in a new job.\n"
               "Options also come from SLURM_* variables; the command line beats them.",
    .options = options,
    .option_count = COUNT_OF(options),
    .stops_at_operand = true,
    .shared = &job_command_line,
    .variable_prefix = "SLURM",
};
