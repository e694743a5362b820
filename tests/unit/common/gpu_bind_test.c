#include "common/notation/gpu_bind.h"

#include <inttypes.h>

#include "tests/unit/test.h"

// What each of four tasks sees of the GPUs 4 to 7, in a step with --gpus-per-task=1.
static const char *const bindings[][2] = {
    {"", "4 5 6 7"},
    {"verbose,closest", "4 5 6 7"},
    {"none", "4567 4567 4567 4567"},
    {"single:2", "4 4 5 5"},
    {"per_task:2", "45 67 45 67"},
    {"per_task:3", "456 456 456 456"},
    {"per_task:9", "4567 4567 4567 4567"},
    {"map_gpu:3*2,0", "7 7 4 7"},
    {"verbose,mask_gpu:0x3,c", "45 67 45 67"},
    {"map_gpu:5", "5 5 5 5"},
};

TEST_EACH(each_task_sees_its_gpus, COUNT_OF(bindings)) {
    AUTO(gpu_bind_clear) gpu_bind_t bind = {.gpus_per_task = 1};
    AUTO_FREE char *error = NULL;
    ck_assert(gpu_bind_parse(bindings[_i][0], &bind, &error));
    AUTO_ARRAY int64_t *gpus = NULL;
    for (int64_t gpu = 4; gpu < 8; gpu++) {
        arrput(gpus, gpu);
    }
    char *seen = NULL;
    for (int64_t rank = 0; rank < 4; rank++) {
        AUTO_ARRAY int64_t *chosen = gpu_bind_choose(&bind, gpus, rank);
        EACH(gpu, chosen) {
            text_append(&seen, "%s%" PRId64, rank && gpu == chosen ? " " : "", *gpu);
        }
    }
    assert_owned_text(seen, bindings[_i][1]);
}

static const char *const mistakes[] = {"all",      "single",         "single:0",   "per_task:x", "map_gpu",
                                       "map_gpu:", "map_gpu:1,none", "mask_gpu:0", "none:1",     "verbose,,"};

TEST_EACH(broken_gpu_binding_is_refused, COUNT_OF(mistakes)) {
    AUTO(gpu_bind_clear) gpu_bind_t bind = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(!gpu_bind_parse(mistakes[_i], &bind, &error));
    ck_assert(text_starts_with(error, "Invalid --gpu-bind argument"));
}
