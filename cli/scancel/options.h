#pragma once

#include "common/command/options.h"
#include "common/protocol/job_requests.h"

#define SCANCEL_OPTIONS_FIELDS(F)                    \
    F(RECORD(job_filter), filter, "Without the ids") \
    F(TEXT, clusters, "--clusters")                  \
    F(INT, signal, "--signal, or 0")                 \
    F(BOOL, batch, "--batch")                        \
    F(BOOL, full, "--full")                          \
    F(BOOL, interactive, "--interactive")            \
    F(BOOL, quiet, "--quiet")                        \
    F(BOOL, verbose, "--verbose")                    \
    F(BOOL, bare_error, "Slurm prints this error without the command's name")
RECORD_TYPE(scancel_options, SCANCEL_OPTIONS_FIELDS);

extern const command_line_t scancel_command_line;
