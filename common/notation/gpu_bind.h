// --gpu-bind: [verbose,]none|closest|single:COUNT|per_task:COUNT|map_gpu:LIST|mask_gpu:LIST
#pragma once

#include "common/notation/cpu_bind.h"

// Zeroed, every task sees all of its step's GPUs on the node.
typedef struct {
    int64_t gpus_per_task;
    int64_t tasks_per_gpu;
    cpu_bind_t listed; // a map or a mask, of positions among those GPUs
} gpu_bind_t;

// `bind` holds the default, which an empty text and `closest` keep. The caller clears it even after a failure.
bool gpu_bind_parse(const char *text, gpu_bind_t *bind, char **error);
void gpu_bind_clear(gpu_bind_t *bind);

// Those of `gpus` that a task is shown, as a growing array.
int64_t *gpu_bind_choose(const gpu_bind_t *bind, const int64_t *gpus, int64_t local_rank);
