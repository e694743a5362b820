#pragma once

#include "cli/job/options.h"

#define SBATCH_OPTIONS_FIELDS(F)                    \
    F(RECORD(job_options), job, "The shared rows'") \
    F(TEXT, array, "--array")                       \
    F(TEXT, wrap, "--wrap")                         \
    F(BOOL, wait, "--wait")                         \
    F(BOOL, parsable, "--parsable")                 \
    F(BOOL, ignore_pbs, "--ignore-pbs")
RECORD_TYPE(sbatch_options, SBATCH_OPTIONS_FIELDS);

extern const command_line_t sbatch_command_line;
