// Jitney's own lines in a job's error file. They start as Slurm's do, since tools look for that.
#pragma once

#include "nodeagent/wire.h"

// For a process that has become the job's owner, and has the file open.
void remark(int errors, const char *format, ...) PRINTF_LIKE(2);

// For the holder. A child writes the line with the owner's rights, and is waited for only briefly. Only a batch script
// has an error file: for other steps it does nothing.
void remark_from_holder(const assignment_t *assignment, const char *text);

// "*** JOB 7 ON n1 CANCELLED AT ... ***", or the same of a step.
char *remark_banner(const assignment_t *assignment, stop_cause_t cause);
