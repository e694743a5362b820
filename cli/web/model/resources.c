#include "cli/web/model/resources.h"

void resources_add(resources_t *sum, resources_t more, int64_t times) {
    sum->cpus += times * more.cpus;
    sum->memory_mb += times * more.memory_mb;
    sum->gpus += times * more.gpus;
}

resources_t resources_of_node(const node_t *node) {
    resources_t resources = {.cpus = node->spec.hardware.cpus, .memory_mb = node->spec.hardware.memory_mb};
    EACH(gres, node->spec.resources) {
        resources.gpus += text_equal(gres->name, GPU) ? gres->count : 0;
    }
    return resources;
}

resources_t resources_of_tres(const amount_t *tres) {
    return (resources_t){
        .cpus = amounts_count(tres, TRES_CPU, NULL),
        .memory_mb = amounts_count(tres, TRES_MEMORY, NULL),
        .gpus = amounts_count(tres, "gres/" GPU, NULL),
    };
}

static int64_t gpus_among(const gres_share_t *shares) {
    int64_t gpus = 0;
    EACH(gres, shares) {
        gpus += text_equal(gres->name, GPU) ? gres->count : 0;
    }
    return gpus;
}

resources_t resources_held_on(const node_row_t *row) {
    return (resources_t){row->allocated_cpus, row->allocated_memory_mb, gpus_among(row->allocated_gres)};
}

static resources_t resources_of_share(const share_t *share) {
    return (resources_t){arrlen(share->cpus), share->memory_mb, gpus_among(share->gres)};
}

resources_t resources_given(const job_t *job) {
    resources_t sum = {0};
    EACH(share, job->shares) {
        resources_add(&sum, resources_of_share(share), 1);
    }
    return sum;
}

resources_t resources_held_in(const job_t *job, const share_t *share) {
    resources_t held = share->released ? (resources_t){0} : resources_of_share(share);
    if (job->state == JOB_SUSPENDED) {
        held.cpus = 0;
    }
    return held;
}

resources_t resources_held(const job_t *job) {
    resources_t sum = {0};
    EACH(share, job->shares) {
        resources_add(&sum, resources_held_in(job, share), 1);
    }
    return sum;
}
