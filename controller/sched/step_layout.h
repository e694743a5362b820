// Where a step's tasks go within its job's allocation, and what they get there.
//
// A step has all of the job's CPUs on its nodes, or under --exact only those that it needs, and no other step gets them
// meanwhile. It sees all of the job's memory and generic resources, and keeps others from them only if it named some.
// A step under --overlap neither waits for others nor makes them wait.
#pragma once

#include "common/protocol/problem.h"
#include "controller/state/cluster.h"

// Fills in the parts of `step`, whose request and wishes are set. Refuses with nodes_busy if it fits only once other
// steps have ended.
bool step_lay_out(const cluster_t *cluster, const job_entry_t *job, step_t *step, problem_t *problem);
