#include "controller/sched/allocation.h"

#include <assert.h>

static int64_t *pick_cpus(const ledger_t *ledger, const load_t *load) {
    AUTO_ARRAY seat_t *cores = ledger_open_cores(ledger, load->partition, 1);
    int64_t *cpus = NULL;
    EACH(core, cores) {
        for (int64_t thread = 0; thread < ledger->shape.core_size && arrlen(cpus) < load->cpus; thread++) {
            arrput(cpus, core->first_cpu + thread);
        }
    }
    assert(arrlen(cpus) == load->cpus);
    return cpus;
}

allocation_t allocation_pick(const demand_t *demand, const portion_t *portions) {
    allocation_t allocation = {.partition = demand->partition, .memory_per_cpu_mb = demand->memory_per_cpu_mb};
    EACH(portion, portions) {
        share_t share = {
            .node = text_copy(node_name(portion->node)),
            .cpus = pick_cpus(&portion->node->ledger, &portion->load),
            .memory_mb = portion->load.memory_mb,
            .tasks = portion->tasks,
        };
        arrput(allocation.shares, share);
    }
    return allocation;
}
