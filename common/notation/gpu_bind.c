#include "common/notation/gpu_bind.h"

#include <string.h>

#include "common/limits.h"

#define VERBOSE "verbose"

// The lists are written as those of --cpu-bind are.
static bool parse_list(const char *kind, const char *list, gpu_bind_t *bind) {
    AUTO_FREE char *text = text_format("%s:%s", kind, list);
    AUTO_FREE char *error = NULL;
    return cpu_bind_parse(text, &bind->listed, &error) && bind->listed.sets;
}

bool gpu_bind_parse(const char *text, gpu_bind_t *bind, char **error) {
    const char *rule = text_or(text, "");
    rule += text_starts_with(rule, VERBOSE ",") ? strlen(VERBOSE ",") : 0;
    if (!*rule || text_equal(rule, VERBOSE) || text_equal(rule, "closest")) {
        return true;
    }
    const char *colon = strchrnul(rule, ':');
    const char *value = colon + (*colon == ':');
    AUTO_FREE char *name = text_copy_part(rule, colon - rule);
    *bind = (gpu_bind_t){0};
    return text_equal(rule, "none") ||
           (text_equal(name, "single") && text_to_integer(value, 1, MAX_TASKS, &bind->tasks_per_gpu)) ||
           (text_equal(name, "per_task") && text_to_integer(value, 1, MAX_NODE_DEVICES, &bind->gpus_per_task)) ||
           (text_equal(name, "map_gpu") && parse_list("map_cpu", value, bind)) ||
           (text_equal(name, "mask_gpu") && parse_list("mask_cpu", value, bind)) ||
           fail(error,
                "Invalid --gpu-bind argument: %s; it takes none, closest, single:COUNT, per_task:COUNT, "
                "map_gpu:LIST or mask_gpu:LIST",
                text);
}

void gpu_bind_clear(gpu_bind_t *bind) {
    cpu_bind_clear(&bind->listed);
}

// Positions past the last GPU count round again.
int64_t *gpu_bind_choose(const gpu_bind_t *bind, const int64_t *gpus, int64_t local_rank) {
    int64_t count = arrlen(gpus);
    int64_t width = bind->tasks_per_gpu ? 1 : bind->gpus_per_task ? MIN(bind->gpus_per_task, count) : count;
    const int64_t *listed = bind->listed.sets ? bind->listed.sets[local_rank % arrlen(bind->listed.sets)] : NULL;
    int64_t *chosen = NULL;
    for (int64_t position = 0; position < count; position++) {
        bool is_chosen = !listed && position / width == local_rank / MAX(bind->tasks_per_gpu, 1) % (count / width);
        EACH(wanted, listed) {
            is_chosen |= *wanted % count == position;
        }
        if (is_chosen) {
            arrput(chosen, gpus[position]);
        }
    }
    return chosen;
}
