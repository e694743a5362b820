// cgroup v2, by the paths of its folders. Jitney has one tree for each node, TREE/job_ID/step_ID, and writes to no
// cgroup outside it. Failures leave errno set.
#pragma once

#include <sys/types.h>

#include "common/protocol/agent.h"

// Makes this node's tree, if it can, and sets in `means` what that offers. `name` must be unique on the host.
void cgroup_make_tree(const char *name, means_t *means);

// TREE/job_ID and TREE/job_ID/step_ID
char *cgroup_of_job(const means_t *means, const step_id_t *step);
char *cgroup_of_step(const means_t *means, const step_id_t *step);

// Makes a step's cgroup afresh, with the tree's controllers, and its job's unless that is there.
bool cgroup_make_step(const means_t *means, const step_id_t *step);
// For a step without processes. The job's cgroup goes with its last step's.
void cgroup_remove_step(const means_t *means, const step_id_t *step);
// Unless a job is left in it.
void cgroup_remove_tree(const means_t *means);

bool cgroup_write(const char *cgroup, const char *file, const char *format, ...) PRINTF_LIKE(3);

// The number after `key` in a file or, if that is NULL, its first. 0 for "max", and if there is none.
int64_t cgroup_read_number(const char *cgroup, const char *file, const char *key);

// As fork, and the child is in `cgroup`.
pid_t cgroup_fork(const char *cgroup);
// The same, but some milliseconds slower, as the kernel stops all forking while a process moves.
pid_t cgroup_fork_and_move(const char *cgroup);
