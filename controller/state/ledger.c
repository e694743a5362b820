#include "controller/state/ledger.h"

#include <assert.h>

static bool core_is_free(const ledger_t *ledger, int64_t first_cpu) {
    for (int64_t cpu = first_cpu; cpu < first_cpu + ledger->core_size; cpu++) {
        if (ledger->running_holders[cpu]) {
            return false;
        }
    }
    return true;
}

static void count_claim(ledger_t *ledger, const claim_t *claim, int change) {
    ledger->held_memory_mb += change * claim->memory_mb;
    EACH(cpu, claim->cpus) {
        if (claim->suspended || *cpu >= ledger->cpu_count) {
            continue;
        }
        int64_t core = *cpu - *cpu % ledger->core_size;
        ledger->free_cpus -= core_is_free(ledger, core) * ledger->core_size;
        ledger->busy_cpus -= ledger->running_holders[*cpu] > 0;
        ledger->running_holders[*cpu] += change;
        ledger->busy_cpus += ledger->running_holders[*cpu] > 0;
        ledger->free_cpus += core_is_free(ledger, core) * ledger->core_size;
    }
}

void ledger_resize(ledger_t *ledger, int64_t cpu_count, int64_t core_size) {
    assert(cpu_count % core_size == 0);
    free(ledger->running_holders);
    *ledger = (ledger_t){
        .claims = ledger->claims,
        .cpu_count = cpu_count,
        .core_size = core_size,
        .running_holders = memory_allocate(cpu_count * sizeof *ledger->running_holders),
        .free_cpus = cpu_count,
    };
    EACH(claim, ledger->claims) {
        count_claim(ledger, claim, +1);
    }
}

void ledger_clear(ledger_t *ledger) {
    arrfree(ledger->claims);
    free(ledger->running_holders);
    *ledger = (ledger_t){0};
}

void ledger_claim(ledger_t *ledger, int64_t job_id, const share_t *share, bool suspended) {
    claim_t claim = {.job_id = job_id, .cpus = share->cpus, .memory_mb = share->memory_mb, .suspended = suspended};
    arrput(ledger->claims, claim);
    count_claim(ledger, &claim, +1);
}

void ledger_release(ledger_t *ledger, int64_t job_id) {
    EACH(claim, ledger->claims) {
        if (claim->job_id == job_id) {
            count_claim(ledger, claim, -1);
            *claim = arrlast(ledger->claims);
            arrsetlen(ledger->claims, arrlenu(ledger->claims) - 1);
            return;
        }
    }
    assert(!"the job holds nothing here");
}

int64_t *ledger_pick_cpus(const ledger_t *ledger, int64_t count) {
    assert(count <= ledger->free_cpus);
    int64_t *cpus = NULL;
    for (int64_t cpu = 0; arrlen(cpus) < count; cpu++) {
        if (core_is_free(ledger, cpu - cpu % ledger->core_size)) {
            arrput(cpus, cpu);
        }
    }
    return cpus;
}

int64_t *ledger_holders(const ledger_t *ledger) {
    int64_t *job_ids = NULL;
    EACH(claim, ledger->claims) {
        arrput(job_ids, claim->job_id);
    }
    return job_ids;
}
