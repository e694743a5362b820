// Trackable resources: all that a job asks for or holds, as a list of amounts without types. The names are cpu, mem (in
// megabytes), node, gres/gpu, gres/gpu:a100 (which gres/gpu counts too) and license/matlab. None is listed with 0.
#pragma once

#include "common/notation/amount.h"
#include "common/protocol/job.h"

#define TRES_CPU "cpu"
#define TRES_MEMORY "mem"
#define TRES_NODE "node"
#define TRES_BILLING "billing"

void tres_add(amount_t **tres, const char *name, int64_t count);
void tres_add_gres(amount_t **tres, const char *name, const char *type, int64_t count);
// `licenses` is a request's.
void tres_add_licenses(amount_t **tres, const char *licenses);
void tres_add_share(amount_t **tres, const share_t *share);

// What this attempt was given, whether or not it still holds it; NULL if it has not started.
amount_t *job_allocated_tres(const job_t *job);

// The node's devices of that name that the share has, ascending, as a growing array: share_devices(share, GPU).
int64_t *share_devices(const share_t *share, const char *name);
