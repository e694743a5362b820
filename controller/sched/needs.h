// The generic resources that a request asks for, gathered from its four lists.
#pragma once

#include "common/protocol/job.h"
#include "common/protocol/node.h"

// No two needs of one list can be met by the same resource.
typedef struct {
    char *name;
    char *type; // NULL for any
    int64_t per_node;
    int64_t per_task;
    int64_t per_job;
} need_t;

// Lists of needs are growing arrays that own their elements.
#define AUTO_NEEDS AUTO(needs_free) need_t
void needs_free(need_t **needs);

// What the request asks for on each socket is taken as so much for each of its min_sockets. A count of 0 asks for
// nothing. Fails on what cannot be read, and on counts that contradict each other.
bool needs_read(const job_request_t *request, need_t **needs, char **error);
// For a request that has passed that.
need_t *needs_of(const job_request_t *request);

bool need_is_gpu(const need_t *need);
bool needs_include_gpus(const need_t *needs);
bool need_matches(const need_t *need, const node_gres_t *kind);
