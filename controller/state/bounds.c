#include "controller/state/bounds.h"

#include "common/conf/node_gres.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

// Memory that is not handed out, as under CR_Core, is in no share.
static int64_t memory_limit_mb(const cluster_t *cluster, const job_request_t *request, const share_t *share) {
    int64_t asked_mb = request->memory_mb ? request->memory_mb : request->memory_per_cpu_mb * arrlen(share->cpus);
    bool is_limited = asked_mb || request->all_memory || request->memory_per_gpu_mb ||
                      cluster->conf.settings.node.containment.limit_default_memory;
    return is_limited ? MAX(share->memory_mb, asked_mb) : 0;
}

static const char *gpu_file(const node_spec_t *spec, int64_t index) {
    EACH(resource, spec->resources) {
        EACH(file, resource->files) {
            if (text_equal(resource->name, GPU) && resource->indices[file - resource->files] == index) {
                return *file;
            }
        }
    }
    return NULL;
}

static void add_node_gpus(bounds_t *bounds, const node_spec_t *spec) {
    bounds->node_gpus = node_gres_gpu_count(spec);
    for (int64_t index = 0; node_gres_names_gpus(spec) && index < bounds->node_gpus; index++) {
        arrput(bounds->gpu_files, text_copy(gpu_file(spec, index)));
    }
}

bounds_t job_bounds(const cluster_t *cluster, const job_t *job, const node_entry_t *node) {
    const hardware_t *hardware = &node->record.spec.hardware;
    const share_t *share = job_find_share(job, node_name(node));
    AUTO_ARRAY int64_t *gpus = share_devices(share, GPU);
    holding_t whole = {.cpus = share->cpus, .gpus = gpus, .memory_mb = memory_limit_mb(cluster, &job->request, share)};
    bounds_t bounds = {
        .job = holding_copy(&whole),
        .step = holding_copy(&whole),
        .node_cpus = hardware->cpus,
        .cpus_are_cores = hardware->cpus == hardware->sockets * hardware->cores_per_socket,
    };
    add_node_gpus(&bounds, &node->record.spec);
    return bounds;
}

static int64_t gpus_per_task(const job_request_t *request) {
    AUTO_AMOUNTS *amounts = gres_of(request->gres_per_task);
    return request->tasks_per_gpu ? 1 : amounts_count(amounts, GPU, NULL);
}

// A step that named no memory has only the job's limit.
bounds_t step_bounds(const cluster_t *cluster, const job_t *job, const step_t *step, const step_part_t *part,
                     const node_entry_t *node) {
    bounds_t bounds = job_bounds(cluster, job, node);
    AUTO_ARRAY int64_t *gpus = share_devices(&part->share, GPU);
    int64_t memory_mb = step_names_memory(step) ? part->share.memory_mb : bounds.job.memory_mb;
    record_assign(holding_type(), &bounds.step,
                  &(holding_t){.cpus = part->share.cpus, .gpus = gpus, .memory_mb = memory_mb});
    bounds.tasks = step->wishes.interactive ? 0 : part->share.tasks;
    bounds.cpus_per_task = step_cpus_held_per_task(step, job, &part->share);
    bounds.gpus_per_task =
        step->wishes.interactive
            ? 0
            : gpus_per_task(step_names_gres(step) || step->request.tasks_per_gpu ? &step->request : &job->request);
    bounds.cpu_bind = text_copy(step->wishes.cpu_bind);
    bounds.gpu_bind = step->wishes.interactive ? NULL : text_copy(step->wishes.gpu_bind);
    return bounds;
}
