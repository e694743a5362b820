// The options of every command that asks for a job. Such a command names `job_command_line` as its shared rows.
#pragma once

#include "common/command/options.h"
#include "common/protocol/job.h"

// Of two kinds of memory request, the one from the later source counts.
#define OPTION_SOURCES(E) E(SOURCE_NONE, "none") E(SOURCE_ENVIRONMENT, "environment") E(SOURCE_TYPED, "typed")
ENUMERATION(option_source, OPTION_SOURCES);

#define MEMORY_OPTION_FIELDS(F) F(INT, mb, "0 for all") F(ENUM(option_source), source, "Where it was named")
RECORD_TYPE(memory_option, MEMORY_OPTION_FIELDS);

// As typed, which is how a job's variables pass them on to srun.
#define GRES_OPTIONS_FIELDS(F)                    \
    F(TEXT, gres, "--gres")                       \
    F(TEXT, gpus, "--gpus")                       \
    F(TEXT, gpus_per_node, "--gpus-per-node")     \
    F(TEXT, gpus_per_socket, "--gpus-per-socket") \
    F(TEXT, gpus_per_task, "--gpus-per-task")
RECORD_TYPE(gres_options, GRES_OPTIONS_FIELDS);

#define JOB_OPTIONS_FIELDS(F)                                                                               \
    F(RECORD(job_request), request, "As far as options say it one by one")                                  \
    F(RECORD(memory_option), memory, "--mem")                                                               \
    F(RECORD(memory_option), memory_per_cpu, "--mem-per-cpu")                                               \
    F(RECORD(memory_option), memory_per_gpu, "--mem-per-gpu")                                               \
    F(RECORD(gres_options), typed, "Generic resources")                                                     \
    F(TEXT, hint, "--hint")                                                                                 \
    F(TEXT, gpu_bind, "--gpu-bind")                                                                         \
    F(BOOL, counts_imply_tasks, "-B was given, which counts tasks without -N")                              \
    F(TEXT, node_file, "--nodefile")                                                                        \
    F(TEXTS, listed_nodes, "For an arbitrary distribution: those of --nodelist, in order and with repeats") \
    F(TEXT, distribution, "--distribution, in lower case")                                                  \
    F(TEXT, clusters, "--clusters")                                                                         \
    F(TEXT, user, "--uid")                                                                                  \
    F(TEXT, group, "--gid")                                                                                 \
    F(TEXT, export, "--export")                                                                             \
    F(TEXT, export_file, "--export-file")                                                                   \
    F(BOOL, login_environment, "--get-user-env")                                                            \
    F(BOOL, for_step, "They are srun's, whose tasks get no login environment")                              \
    F(BOOL, within_job, "It asks for no job, so the variables that tell of the job's options stay")         \
    F(TEXT, propagate, "--propagate")                                                                       \
    F(TEXT, umask, "In octal, if it is not to be the process's")                                            \
    F(BOOL, hold, "--hold")                                                                                 \
    F(BOOL, test_only, "--test-only")                                                                       \
    F(BOOL, quiet, "--quiet")                                                                               \
    F(BOOL, verbose, "--verbose")                                                                           \
    F(BOOL, help, "-h")                                                                                     \
    F(ENUM(option_source), reading, "Where the options now being applied come from")                        \
    F(BOOL, misused, "The failure is of the kind for which Slurm's commands exit with 255")                 \
    F(TEXTS, warnings, "For the command to print")
RECORD_TYPE(job_options, JOB_OPTIONS_FIELDS);

extern const command_line_t job_command_line;

#define NO_HETEROGENEOUS_JOBS "heterogeneous jobs are not supported by Jitney: submit each part as a job of its own"
