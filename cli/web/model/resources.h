// The resources whose use is shown.
#pragma once

#include "common/protocol/node.h"
#include "common/protocol/tres.h"

#define RESOURCES_FIELDS(F) F(INT, cpus, "As handed out") F(INT, memory_mb, "Memory") F(INT, gpus, "Of any type")
RECORD_TYPE(resources, RESOURCES_FIELDS);

// `times` may be -1.
void resources_add(resources_t *sum, resources_t more, int64_t times);

resources_t resources_of_node(const node_t *node);
resources_t resources_held_on(const node_row_t *row);
resources_t resources_of_tres(const amount_t *tres);
// All that the job was given, also if it has ended since.
resources_t resources_given(const job_t *job);
// What it still has, of one share or of all. A suspended job keeps its memory and GPUs only.
resources_t resources_held_in(const job_t *job, const share_t *share);
resources_t resources_held(const job_t *job);
