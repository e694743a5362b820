#include "controller/state/ledger.h"

#include <assert.h>
#include <string.h>

load_t load_when_suspended(const load_t *load) {
    load_t rest = {.partition = load->partition, .memory_mb = load->memory_mb};
    memcpy(rest.gres, load->gres, sizeof rest.gres);
    return rest;
}

int64_t ledger_counted_sockets(const ledger_t *ledger) {
    int64_t sockets = ledger->shape.cpu_count / MAX(ledger->shape.socket_size, 1);
    return sockets <= MAX_COUNTED_SOCKETS ? sockets : 0;
}

static int32_t core_holders(const ledger_t *ledger, int64_t first_cpu) {
    int32_t most = 0;
    for (int64_t cpu = first_cpu; cpu < first_cpu + ledger->shape.core_size; cpu++) {
        most = MAX(most, ledger->running_holders[cpu]);
    }
    return most;
}

static bool indices_contain(const int64_t *indices, int64_t wanted) {
    EACH(index, indices) {
        if (*index == wanted) {
            return true;
        }
    }
    return false;
}

// A device is known by its index, so that it stays held if its type is renamed.
static int64_t count_of_kind(const gres_share_t *held, const node_gres_t *kind) {
    if (kind->unconsumed || !text_equal(held->name, kind->name)) {
        return 0;
    }
    if (!held->indices || !kind->indices) {
        return text_equal(held->type, kind->type) ? held->count : 0;
    }
    int64_t count = 0;
    EACH(index, held->indices) {
        count += indices_contain(kind->indices, *index);
    }
    return count;
}

static void weigh_claim(const ledger_t *ledger, claim_t *claim) {
    load_t *load = &claim->load;
    *load = (load_t){.partition = claim->partition, .sharing = load->sharing, .memory_mb = load->memory_mb};
    bool by_socket = ledger_counted_sockets(ledger);
    EACH(cpu, claim->cpus) {
        load->cpus += *cpu < ledger->shape.cpu_count;
        if (by_socket && *cpu < ledger->shape.cpu_count) {
            load->socket_cpus[*cpu / ledger->shape.socket_size]++;
        }
    }
    EACH(kind, ledger->kinds) {
        EACH(held, claim->gres) {
            load->gres[kind - ledger->kinds] += count_of_kind(held, kind);
        }
    }
}

static void count_cpu(ledger_t *ledger, int64_t cpu, int change) {
    int64_t core = cpu - cpu % ledger->shape.core_size;
    bool was_free = !core_holders(ledger, core);
    ledger->busy_cpus -= ledger->running_holders[cpu] > 0;
    ledger->running_holders[cpu] += change;
    ledger->busy_cpus += ledger->running_holders[cpu] > 0;
    int64_t freed = (!core_holders(ledger, core) - was_free) * ledger->shape.core_size;
    ledger->free_cpus += freed;
    if (ledger_counted_sockets(ledger)) {
        ledger->free_socket_cpus[cpu / ledger->shape.socket_size] += (int32_t)freed;
    }
}

static void count_claim(ledger_t *ledger, const claim_t *claim, int change) {
    ledger->held_memory_mb += change * claim->load.memory_mb;
    for (ptrdiff_t kind = 0; kind < arrlen(ledger->kinds); kind++) {
        ledger->held_gres[kind] += change * claim->load.gres[kind];
    }
    EACH(cpu, claim->cpus) {
        if (!claim->suspended && *cpu < ledger->shape.cpu_count) {
            count_cpu(ledger, *cpu, change);
        }
    }
}

static cpu_shape_t shape_of(const hardware_t *hardware, grain_t grain) {
    int64_t cores = hardware->sockets * hardware->cores_per_socket;
    int64_t threads = hardware->cpus == cores * hardware->threads_per_core ? hardware->threads_per_core : 1;
    bool sockets_are_equal = hardware->sockets > 0 && hardware->cpus % hardware->sockets == 0;
    int64_t socket_size = sockets_are_equal ? hardware->cpus / hardware->sockets : hardware->cpus;
    const int64_t sizes[] = {[GRAIN_THREAD] = 1, [GRAIN_CORE] = threads, [GRAIN_SOCKET] = socket_size};
    return (cpu_shape_t){
        .cpu_count = hardware->cpus,
        .socket_size = socket_size,
        .threads = threads,
        .core_size = sizes[grain],
        .grain = grain,
    };
}

void ledger_describe(ledger_t *ledger, const node_spec_t *spec, grain_t grain) {
    assert(arrlen(spec->resources) <= MAX_GRES_KINDS);
    free(ledger->running_holders);
    *ledger = (ledger_t){
        .claims = ledger->claims,
        .shape = shape_of(&spec->hardware, grain),
        .kinds = spec->resources,
        .running_holders = memory_allocate(spec->hardware.cpus * sizeof *ledger->running_holders),
        .free_cpus = spec->hardware.cpus,
    };
    for (int64_t socket = 0; socket < ledger_counted_sockets(ledger); socket++) {
        ledger->free_socket_cpus[socket] = (int32_t)ledger->shape.socket_size;
    }
    EACH(claim, ledger->claims) {
        weigh_claim(ledger, claim);
        count_claim(ledger, claim, +1);
    }
}

void ledger_clear(ledger_t *ledger) {
    EACH(claim, ledger->claims) {
        free(claim->partition);
    }
    arrfree(ledger->claims);
    free(ledger->running_holders);
    *ledger = (ledger_t){0};
}

void ledger_claim(ledger_t *ledger, const job_t *job, const share_t *share) {
    claim_t claim = {
        .job = job,
        .partition = text_copy(job->partition),
        .cpus = share->cpus,
        .gres = share->gres,
        .suspended = job->state == JOB_SUSPENDED,
        .load = {.sharing = share->sharing, .memory_mb = share->memory_mb},
    };
    weigh_claim(ledger, &claim);
    count_claim(ledger, &claim, +1);
    arrput(ledger->claims, claim);
}

void ledger_release(ledger_t *ledger, const job_t *job) {
    EACH(claim, ledger->claims) {
        if (claim->job == job) {
            count_claim(ledger, claim, -1);
            free(claim->partition);
            *claim = arrlast(ledger->claims);
            arrsetlen(ledger->claims, arrlenu(ledger->claims) - 1);
            return;
        }
    }
    assert(!"the job holds nothing here");
}

typedef struct {
    bool closed; // a running job holds it that would not share it with the partition's
    bool has_sleeper;
} core_marks_t;

// Each core's are at its first CPU.
static core_marks_t *mark_cores(const ledger_t *ledger, const char *partition) {
    core_marks_t *marks = memory_allocate(ledger->shape.cpu_count * sizeof *marks);
    EACH(claim, ledger->claims) {
        bool fellow = claim->load.sharing && text_equal(claim->partition, partition);
        EACH(cpu, claim->cpus) {
            if (*cpu < ledger->shape.cpu_count) {
                core_marks_t *core = &marks[*cpu - *cpu % ledger->shape.core_size];
                core->closed |= !claim->suspended && !fellow;
                core->has_sleeper |= claim->suspended;
            }
        }
    }
    return marks;
}

seat_t *ledger_open_cores(const ledger_t *ledger, const char *partition, int64_t most_holders) {
    AUTO_FREE core_marks_t *marks = mark_cores(ledger, partition);
    seat_t *cores = NULL;
    for (int64_t cpu = 0; cpu < ledger->shape.cpu_count; cpu += ledger->shape.core_size) {
        seat_t core = {cpu, core_holders(ledger, cpu), marks[cpu].has_sleeper};
        if (core.holders < most_holders && !marks[cpu].closed) {
            arrput(cores, core);
        }
    }
    return cores;
}

bool ledger_holds_device(const ledger_t *ledger, const char *name, int64_t index) {
    EACH(claim, ledger->claims) {
        EACH(held, claim->gres) {
            if (text_equal(held->name, name) && indices_contain(held->indices, index)) {
                return true;
            }
        }
    }
    return false;
}

int64_t *ledger_holders(const ledger_t *ledger) {
    int64_t *job_ids = NULL;
    EACH(claim, ledger->claims) {
        arrput(job_ids, claim->job->id);
    }
    return job_ids;
}
