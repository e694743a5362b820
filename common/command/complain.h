// What commands say on standard error.
#pragma once

#include "common/protocol/problem.h"

// "PROGRAM: error: ..."
void complain(const char *program, const char *format, ...) PRINTF_LIKE(2);

// The detail, if any, as an error of `program`; then `lead` and the message, which make Slurm's line; then the hint,
// if standard error is a terminal.
void complain_of_problem(const char *program, const char *lead, const problem_t *problem);
