// Finds and reads the job's script.
#pragma once

#include "common/record/record.h"

#define SCRIPT_FIELDS(F)                                 \
    F(BYTES, text, "Holds no zero byte")                 \
    F(TEXT, path, "Empty for --wrap and standard input") \
    F(TEXT, name, "The job's, unless an option names it")
RECORD_TYPE(script, SCRIPT_FIELDS);

void script_wrap(const char *command, script_t *script);

// Reads standard input if `operand` is NULL. A name that begins with neither . nor / is sought in `work_dir` (which may
// be NULL), then in the current folder, then along PATH. An error may have several lines.
bool script_read(const char *operand, const char *work_dir, script_t *script, char **error);

// Fails, in Slurm's words, on what cannot be run as a script.
bool script_check(bytes_t text, char **error);
