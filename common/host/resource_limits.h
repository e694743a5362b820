// The resource limits that a job can inherit from its submitter, by the names that Slurm gives them.
#pragma once

typedef struct {
    const char *name; // as in NOFILE
    int resource;     // as in RLIMIT_NOFILE
} resource_name_t;

enum { RESOURCE_COUNT = 10 };
extern const resource_name_t resource_names[RESOURCE_COUNT];

// The RLIMIT_ constant, or -1.
int resource_limit_find(const char *name);
