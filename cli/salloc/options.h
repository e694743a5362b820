#pragma once

#include "cli/job/options.h"

#define SALLOC_OPTIONS_FIELDS(F)                    \
    F(RECORD(job_options), job, "The shared rows'") \
    F(INT, immediate_s, "--immediate")              \
    F(INT, kill_signal, "--kill-command")           \
    F(BOOL, no_shell, "--no-shell")                 \
    F(BOOL, bell, "--bell")
RECORD_TYPE(salloc_options, SALLOC_OPTIONS_FIELDS);

extern const command_line_t salloc_command_line;
