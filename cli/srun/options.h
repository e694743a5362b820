#pragma once

#include "cli/job/options.h"
#include "common/protocol/step.h"

#define SRUN_OPTIONS_FIELDS(F)                                      \
    F(RECORD(job_options), job, "The shared rows'")                 \
    F(RECORD(step_wishes), wishes, "As far as options say them")    \
    F(TEXTS, command, "The program and its arguments")              \
    F(INT, job_id, "--jobid, or the job that srun runs in; else 0") \
    F(INT, immediate_s, "--immediate")                              \
    F(ENUM(preference), kill_on_bad_exit, "--kill-on-bad-exit")     \
    F(INT, wait_s, "--wait; -1 if it was not given")                \
    F(BOOL, label, "--label")                                       \
    F(BOOL, unbuffered, "--unbuffered")                             \
    F(BOOL, terminal, "--pty")                                      \
    F(BOOL, multi_prog, "--multi-prog")                             \
    F(BOOL, whole, "--whole")                                       \
    F(BOOL, disable_status, "--disable-status")                     \
    F(BOOL, quit_on_interrupt, "--quit-on-interrupt")               \
    F(TEXT, prolog, "--prolog")                                     \
    F(TEXT, epilog, "--epilog")                                     \
    F(TEXT, task_prolog, "--task-prolog")                           \
    F(TEXT, task_epilog, "--task-epilog")
RECORD_TYPE(srun_options, SRUN_OPTIONS_FIELDS);

extern const command_line_t srun_command_line;
