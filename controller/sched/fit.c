#include "controller/sched/fit.h"

#include <string.h>

sizing_t sizing_of(const demand_t *demand, const candidates_t *candidates) {
    int64_t step = MAX(1, demand->tasks_per_gpu);
    int64_t least = demand->tasks ? step : MAX(step, demand->tasks_per_node);
    int64_t most = demand->tasks_per_node ? MIN(demand->tasks, demand->tasks_per_node) : demand->tasks;
    sizing_t sizing = {
        .demand = demand,
        .needs = candidates->needs,
        .size = 1,
        .total.of = {demand->tasks},
        .least.of = {least},
        .most.of = {MAX(least, most)},
        .may_join = demand->sharing,
    };
    EACH(need, candidates->needs) {
        if (need->per_job) {
            sizing.total.of[sizing.size] = need->per_job;
            sizing.least.of[sizing.size] = 1;
            sizing.most.of[sizing.size++] = MIN(need->per_job, MAX_NODE_DEVICES);
        }
    }
    return sizing;
}

// What a part comes to on a node.
typedef struct {
    int64_t gres[MAX_GRES_KINDS]; // for each need
    int64_t gpus;
    int64_t wanted_cpus; // before they are rounded up to cores
    int64_t cpus;
    int64_t memory_mb;
} use_t;

static int64_t usable_threads(const fit_t *fit) {
    int64_t threads = fit->node->ledger.shape.threads;
    return fit->sizing->demand->threads_per_core ? MIN(threads, fit->sizing->demand->threads_per_core) : threads;
}

// The CPUs to hold so that `wanted` can be used, by so many tasks.
static int64_t cpus_to_hold(const fit_t *fit, int64_t wanted, int64_t tasks) {
    const demand_t *demand = fit->sizing->demand;
    const cpu_shape_t *shape = &fit->node->ledger.shape;
    int64_t usable = usable_threads(fit);
    bool by_task = demand->tasks_per_core && demand->tasks_per_core < usable && !demand->overcommit;
    if (usable < shape->threads || by_task) {
        int64_t for_tasks = by_task ? howmany(tasks, demand->tasks_per_core) : 0;
        if (by_task && demand->tasks_per_core == 1) {
            for_tasks *= howmany(demand->cpus_per_task, usable);
        }
        wanted = MAX(howmany(wanted, usable), for_tasks) * shape->threads;
    }
    return shape->core_size == 1 ? wanted : roundup(wanted, shape->core_size);
}

static int64_t cpus_of_tasks(const fit_t *fit, int64_t tasks) {
    return cpus_to_hold(fit, tasks * fit->sizing->demand->cpus_per_task, tasks);
}

// A task that is larger than a socket shares none with many others.
static bool heeds_sockets(const fit_t *fit) {
    const demand_t *demand = fit->sizing->demand;
    return demand->tasks_per_socket && !demand->overcommit &&
           cpus_of_tasks(fit, 1) <= fit->node->ledger.shape.socket_size;
}

static int64_t free_in_socket(const fit_t *fit, int64_t socket) {
    const ledger_t *ledger = &fit->node->ledger;
    int64_t size = ledger->shape.socket_size;
    if (fit->sizing->may_join) {
        return size;
    }
    return ledger_counted_sockets(ledger) ? fit->room->socket_cpus[socket] : MIN(size, fit->room->cpus - socket * size);
}

typedef struct {
    int64_t tasks; // that found a place
    int64_t cpus;
    int32_t socket_cpus[MAX_COUNTED_SOCKETS];
} seating_t;

// Fills the sockets in order, each with at most --ntasks-per-socket.
static seating_t seat_in_sockets(const fit_t *fit, int64_t tasks) {
    const ledger_t *ledger = &fit->node->ledger;
    const demand_t *demand = fit->sizing->demand;
    seating_t seating = {0};
    for (int64_t socket = 0; socket < ledger->shape.cpu_count / ledger->shape.socket_size && seating.tasks < tasks;
         socket++) {
        int64_t free_cpus = MAX(0, free_in_socket(fit, socket));
        int64_t here = MIN(MIN(tasks - seating.tasks, demand->tasks_per_socket), free_cpus / demand->cpus_per_task);
        while (here && cpus_of_tasks(fit, here) > free_cpus) {
            here--;
        }
        seating.tasks += here;
        seating.cpus += cpus_of_tasks(fit, here);
        if (ledger_counted_sockets(ledger)) {
            seating.socket_cpus[socket] = (int32_t)cpus_of_tasks(fit, here);
        }
    }
    return seating;
}

static int64_t memory_ceiling_mb(const fit_t *fit) {
    int64_t most_mb = fit->sizing->demand->max_memory_mb;
    return most_mb ? MIN(most_mb, node_memory_mb(fit->node)) : node_memory_mb(fit->node);
}

// An exclusive job is not turned away for the memory of CPUs that it did not ask for.
static int64_t memory_of(const fit_t *fit, const use_t *use) {
    const demand_t *demand = fit->sizing->demand;
    if (demand->all_memory) {
        return memory_ceiling_mb(fit);
    }
    if (!demand->memory_per_cpu_mb) {
        return demand->memory_mb + use->gpus * demand->memory_per_gpu_mb;
    }
    int64_t for_held_mb = use->cpus * usable_threads(fit) / fit->node->ledger.shape.threads * demand->memory_per_cpu_mb;
    return demand->exclusive
               ? MAX(use->wanted_cpus * demand->memory_per_cpu_mb, MIN(for_held_mb, memory_ceiling_mb(fit)))
               : for_held_mb;
}

static void count_gres(const sizing_t *sizing, const part_t *part, use_t *use) {
    int64_t steps = part->of[PART_TASKS] / MAX(1, sizing->demand->tasks_per_gpu);
    int next = PART_TASKS + 1;
    EACH(need, sizing->needs) {
        int64_t count = need->per_job ? part->of[next++] : MAX(need->per_node, need->per_task * steps);
        use->gres[need - sizing->needs] = count;
        use->gpus += need_is_gpu(need) ? MIN(count, MAX_NODE_DEVICES + 1) : 0;
    }
}

// Counts that no node could meet are cut short, so that their products cannot overflow.
static use_t use_of(const fit_t *fit, const part_t *part) {
    const demand_t *demand = fit->sizing->demand;
    int64_t tasks = part->of[PART_TASKS];
    use_t use = {0};
    count_gres(fit->sizing, part, &use);
    int64_t wanted = MAX(demand->overcommit ? 0 : tasks * demand->cpus_per_task, use.gpus * demand->cpus_per_gpu);
    use.wanted_cpus = MIN(MAX(wanted, demand->min_cpus_per_node), MAX_NODE_CPUS + 1);
    use.cpus = MIN(cpus_to_hold(fit, use.wanted_cpus, tasks), MAX_NODE_CPUS + 1);
    if (heeds_sockets(fit)) {
        use.cpus = MAX(use.cpus, seat_in_sockets(fit, tasks).cpus);
    }
    use.cpus = MAX(use.cpus, demand->exclusive ? fit->node->ledger.shape.cpu_count : 0);
    use.memory_mb = memory_of(fit, &use);
    return use;
}

static int64_t free_cpus(const fit_t *fit) {
    return fit->sizing->may_join ? MIN(fit->room->open_cpus, fit->room->seats) : fit->room->cpus;
}

static int64_t free_gres(const fit_t *fit, const need_t *need) {
    const node_gres_t *kinds = fit->node->ledger.kinds;
    int64_t count = 0;
    EACH(kind, kinds) {
        count += need_matches(need, kind) ? MAX(0, fit->room->gres[kind - kinds]) : 0;
    }
    return count;
}

static lack_t lack_of(lack_kind_t kind, const char *name, int64_t needed, int64_t available) {
    return (lack_t){.kind = kind, .name = name, .needed = needed, .available = MAX(0, available)};
}

static lack_t lack_of_hardware(const demand_t *demand, const hardware_t *hardware) {
    if (hardware->sockets < demand->min_sockets) {
        return lack_of(LACKS_HARDWARE, "sockets", demand->min_sockets, hardware->sockets);
    }
    if (hardware->cores_per_socket < demand->min_cores_per_socket) {
        return lack_of(LACKS_HARDWARE, "cores per socket", demand->min_cores_per_socket, hardware->cores_per_socket);
    }
    if (hardware->threads_per_core < demand->threads_per_core) {
        return lack_of(LACKS_HARDWARE, "threads per core", demand->threads_per_core, hardware->threads_per_core);
    }
    if (hardware->tmp_disk_mb < demand->tmp_disk_mb) {
        return lack_of(LACKS_HARDWARE, SCRATCH_DISK, demand->tmp_disk_mb, hardware->tmp_disk_mb);
    }
    return (lack_t){LACKS_NOTHING};
}

lack_t fit_lack(const fit_t *fit, const part_t *part) {
    const demand_t *demand = fit->sizing->demand;
    lack_t lack = lack_of_hardware(demand, &fit->node->record.spec.hardware);
    if (lack.kind) {
        return lack;
    }
    use_t use = use_of(fit, part);
    EACH(need, fit->sizing->needs) {
        int64_t needed = use.gres[need - fit->sizing->needs];
        if (free_gres(fit, need) < needed) {
            return (lack_t){LACKS_GRES, need->name, need->type, needed, free_gres(fit, need)};
        }
    }
    if (free_cpus(fit) < use.cpus) {
        return lack_of(LACKS_CPUS, NULL, use.cpus, free_cpus(fit));
    }
    if (fit->room->partition_cpus < use.cpus) {
        return lack_of(LACKS_PARTITION_CPUS, NULL, use.cpus, fit->room->partition_cpus);
    }
    int64_t tasks = part->of[PART_TASKS];
    int64_t seated = heeds_sockets(fit) ? seat_in_sockets(fit, tasks).tasks : tasks;
    if (seated < tasks) {
        return lack_of(LACKS_SOCKETS, NULL, tasks, seated);
    }
    int64_t free_mb = MIN(memory_ceiling_mb(fit), demand->shares_memory ? INT64_MAX : MAX(0, fit->room->memory_mb));
    return free_mb < use.memory_mb ? lack_of(LACKS_MEMORY, NULL, use.memory_mb, free_mb) : lack;
}

// Raises one number of a part that fits as far as it will go, in steps. The top is tried first, as it mostly fits.
static void raise_part(const fit_t *fit, part_t *part, int which, int64_t most) {
    int64_t step = which == PART_TASKS ? MAX(1, fit->sizing->demand->tasks_per_gpu) : 1;
    int64_t low = part->of[which] / step;
    for (int64_t high = most / step, trial = high; low < high; trial = (low + high + 1) / 2) {
        part->of[which] = trial * step;
        if (fit_lack(fit, part).kind) {
            high = trial - 1;
        } else {
            low = trial;
        }
    }
    part->of[which] = low * step;
}

bool fit_capacity(const fit_t *fit, part_t *capacity) {
    const sizing_t *sizing = fit->sizing;
    const demand_t *demand = sizing->demand;
    if (free_cpus(fit) < demand->min_cpus_per_node || fit_lack(fit, &sizing->least).kind) {
        return false;
    }
    *capacity = sizing->least;
    for (int which = 0; which < sizing->size; which++) {
        int64_t most = sizing->most.of[which];
        if (which == PART_TASKS && !demand->overcommit) {
            most = MIN(most, free_cpus(fit) / demand->cpus_per_task);
        }
        raise_part(fit, capacity, which, most);
    }
    return true;
}

// Kinds are used in the node's order. A job that has the node to itself gets all that are free.
static void choose_kinds(const fit_t *fit, const use_t *use, load_t *load) {
    const demand_t *demand = fit->sizing->demand;
    const node_gres_t *kinds = fit->node->ledger.kinds;
    EACH(need, fit->sizing->needs) {
        int64_t missing = use->gres[need - fit->sizing->needs];
        EACH(kind, kinds) {
            int64_t taken = need_matches(need, kind) ? MIN(missing, MAX(0, fit->room->gres[kind - kinds])) : 0;
            load->gres[kind - kinds] += kind->unconsumed ? 0 : taken;
            missing -= taken;
        }
    }
    EACH(kind, kinds) {
        if (demand->exclusive && !demand->sharing && !kind->unconsumed) {
            load->gres[kind - kinds] = MAX(0, fit->room->gres[kind - kinds]);
        }
    }
}

load_t fit_load(const fit_t *fit, const part_t *part) {
    const demand_t *demand = fit->sizing->demand;
    use_t use = use_of(fit, part);
    load_t load = {
        .partition = demand->partition,
        .sharing = demand->sharing,
        .cpus = use.cpus,
        .memory_mb = demand->shares_memory ? 0 : use.memory_mb,
    };
    choose_kinds(fit, &use, &load);
    if (heeds_sockets(fit)) {
        seating_t seating = seat_in_sockets(fit, part->of[PART_TASKS]);
        memcpy(load.socket_cpus, seating.socket_cpus, sizeof load.socket_cpus);
    }
    return load;
}
