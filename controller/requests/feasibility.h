// Whether the cluster could ever meet a request, were it empty.
#pragma once

#include "common/protocol/problem.h"
#include "controller/state/partitions.h"

// The nodes, features, generic resources and licenses that it names exist, and its counts agree.
bool check_wishes(cluster_t *cluster, const job_request_t *request, problem_t *problem);

// For a request that has passed that. A partition that has no nodes takes any, since hosts may yet join it.
bool check_fit(cluster_t *cluster, const job_request_t *request, const partition_entry_t *partition,
               problem_t *problem);
