#include "controller/sched/allocation.h"

#include <assert.h>

// The lowest free devices of the kind. The sockets that they are near are appended to `*near_sockets`.
static gres_share_t pick_gres(const ledger_t *ledger, const node_gres_t *kind, int64_t count, int64_t **near_sockets) {
    gres_share_t gres = {.name = text_copy(kind->name), .type = text_copy(kind->type), .count = count};
    for (ptrdiff_t device = 0; device < arrlen(kind->indices) && arrlen(gres.indices) < count; device++) {
        if (!ledger_holds_device(ledger, kind->name, kind->indices[device])) {
            arrput(gres.indices, kind->indices[device]);
            arrput(*near_sockets, kind->sockets ? kind->sockets[device] : -1);
        }
    }
    assert(!kind->indices || arrlen(gres.indices) == count);
    return gres;
}

typedef struct {
    int64_t rank[6]; // the lower is taken first, by the first of these that differs
    int64_t first_cpu;
} choice_t;

static int compare_choices(const void *a, const void *b) {
    const choice_t *first = a;
    const choice_t *second = b;
    for (size_t index = 0; index < COUNT_OF(first->rank); index++) {
        if (first->rank[index] != second->rank[index]) {
            return COMPARE(first->rank[index], second->rank[index]);
        }
    }
    return COMPARE(first->first_cpu, second->first_cpu);
}

static int compare_cpus(const void *a, const void *b) {
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static bool is_listed(const int64_t *numbers, int64_t wanted) {
    EACH(number, numbers) {
        if (*number == wanted) {
            return true;
        }
    }
    return false;
}

static bool physical_core_is_idle(const ledger_t *ledger, int64_t cpu) {
    int64_t first = cpu - cpu % ledger->shape.threads;
    for (cpu = first; cpu < first + ledger->shape.threads; cpu++) {
        if (ledger->running_holders[cpu]) {
            return false;
        }
    }
    return true;
}

// In this order: the least shared; those that placement tied to a socket; those that no suspended job waits to have
// back; where it could tie none, one socket after another in turn; for a job that counts by the core, threads of idle
// cores; those near its GPUs; the lowest.
static choice_t *rank_cores(const demand_t *demand, const portion_t *portion, const int64_t *near_sockets) {
    const ledger_t *ledger = &portion->node->ledger;
    const cpu_shape_t *shape = &ledger->shape;
    AUTO_ARRAY seat_t *cores = ledger_open_cores(ledger, demand->partition, demand->sharing ? demand->most_holders : 1);
    bool counted = ledger_counted_sockets(ledger);
    bool by_core = demand->threads_per_core || demand->tasks_per_core;
    int64_t turn_cpus = roundup(demand->cpus_per_task, shape->core_size);
    choice_t *choices = NULL;
    int64_t before_in_socket = 0;
    EACH(core, cores) {
        int64_t socket = core->first_cpu / shape->socket_size;
        bool same_socket = core > cores && core[-1].first_cpu / shape->socket_size == socket;
        before_in_socket = same_socket ? before_in_socket + shape->core_size : 0;
        choice_t choice = {
            .rank = {core->holders, !counted || before_in_socket >= portion->load.socket_cpus[socket],
                     core->has_sleeper, !counted && demand->tasks_per_socket ? before_in_socket / turn_cpus : 0,
                     by_core && !physical_core_is_idle(ledger, core->first_cpu), !is_listed(near_sockets, socket)},
            .first_cpu = core->first_cpu,
        };
        arrput(choices, choice);
    }
    array_sort(choices, compare_choices);
    return choices;
}

static int64_t *pick_cpus(const demand_t *demand, const portion_t *portion, const int64_t *near_sockets) {
    AUTO_ARRAY choice_t *choices = rank_cores(demand, portion, near_sockets);
    int64_t *cpus = NULL;
    for (ptrdiff_t index = 0; index < arrlen(choices) && arrlen(cpus) < portion->load.cpus; index++) {
        for (int64_t offset = 0; offset < portion->node->ledger.shape.core_size; offset++) {
            arrput(cpus, choices[index].first_cpu + offset);
        }
    }
    assert(arrlen(cpus) == portion->load.cpus);
    array_sort(cpus, compare_cpus);
    return cpus;
}

static share_t pick_share(const demand_t *demand, const portion_t *portion) {
    const ledger_t *ledger = &portion->node->ledger;
    share_t share = {
        .node = text_copy(node_name(portion->node)),
        .threads = ledger->shape.threads > 1 ? ledger->shape.threads : 0,
        .memory_mb = portion->load.memory_mb,
        .sharing = portion->load.sharing,
        .tasks = portion->tasks,
    };
    AUTO_ARRAY int64_t *near_sockets = NULL;
    EACH(kind, ledger->kinds) {
        int64_t count = portion->load.gres[kind - ledger->kinds];
        if (count) {
            arrput(share.gres, pick_gres(ledger, kind, count, &near_sockets));
        }
    }
    share.cpus = pick_cpus(demand, portion, near_sockets);
    return share;
}

allocation_t allocation_pick(const demand_t *demand, const portion_t *portions) {
    allocation_t allocation = {.partition = demand->partition, .memory_per_cpu_mb = demand->memory_per_cpu_mb};
    EACH(portion, portions) {
        arrput(allocation.shares, pick_share(demand, portion));
    }
    return allocation;
}
