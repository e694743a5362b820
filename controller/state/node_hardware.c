#include "controller/state/node_hardware.h"

#include <inttypes.h>

#include "common/conf/node_gres.h"
#include "controller/state/node_service.h"

enum { KERNELS_MEMORY_PERCENT = 5 }; // of what is installed, which a site may well have written as RealMemory

static char *shortfall(const node_spec_t *spec, const hardware_t *found) {
    const hardware_t *claimed = &spec->hardware;
    if (found->cpus < claimed->cpus) {
        return text_format("Low CPUs: found %" PRId64 ", slurm.conf says %" PRId64, found->cpus, claimed->cpus);
    }
    if (found->memory_mb < claimed->memory_mb - claimed->memory_mb * KERNELS_MEMORY_PERCENT / 100) {
        return text_format("Low RealMemory: found %" PRId64 ", slurm.conf says %" PRId64, found->memory_mb,
                           claimed->memory_mb);
    }
    if (found->gpus < node_gres_gpu_count(spec) && !node_gres_names_gpus(spec)) {
        return text_format("Low GPUs: found %" PRId64 ", slurm.conf says %" PRId64, found->gpus,
                           node_gres_gpu_count(spec));
    }
    return NULL;
}

void node_judge_hardware(cluster_t *cluster, node_entry_t *node) {
    node_t *record = &node->record;
    bool trusted = record->agent.pretend || cluster->conf.settings.trust_hardware;
    AUTO_FREE char *lack = trusted ? NULL : shortfall(&record->spec, &node->found);
    if (record->short_of_hardware && !text_equal(lack, record->reason)) {
        record->drain = record->short_of_hardware = false;
        node_tidy_reason(node);
    }
    if (lack && !record->drain) {
        record->short_of_hardware = true;
        node_drain_for(cluster, node, lack);
    }
}

void nodes_judge_hardware(cluster_t *cluster) {
    EACH(each, cluster->nodes.all) {
        node_entry_t *node = *each;
        if (node->session && !node->leaving) {
            AUTO_RECORD(node) before = node_copy(&node->record);
            node_judge_hardware(cluster, node);
            if (!record_equal(node_type(), &before, &node->record)) {
                node_announce(cluster, node);
            }
        }
    }
}
