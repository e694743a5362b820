// A job's work folder and its three standard streams.
#pragma once

#include "nodeagent/wire.h"

// Points the streams, which lead to the agent's log, at /dev/null.
void job_files_detach(void);

// Call it as the job's owner. Missing folders on the way to an output file are made, but never the work folder.
// After a failure, standard error is the job's error file if that could be opened.
bool job_files_open(const launch_t *launch, bool append, char **error);

// The parts of that, for srun's tasks.
bool job_files_enter(const char *path, char **error);
bool job_files_open_input(const char *path, char **error);
bool job_files_open_output(int stream, const char *path, bool append, char **error);
