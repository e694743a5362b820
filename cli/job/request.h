// Turns options that have all been read into one request.
#pragma once

#include "cli/job/options.h"

// Settles which kind of memory request counts.
bool request_choose_memory(job_options_t *options, char **error);

// Reads node files, squares the counts of nodes and tasks, and fills in where the request comes from.
bool request_complete(job_options_t *options, char **error);

// `path` itself if it is absolute, else its place under the current folder. NULL if that folder is gone.
char *request_absolute_path(const char *path, char **error);
