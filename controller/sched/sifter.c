#include "controller/sched/sifter.h"

vacancy_t least_vacancy(const demand_t *demand, const candidates_t *candidates) {
    if (partition_most_holders(candidates->partition) > 1) {
        return (vacancy_t){0};
    }
    sizing_t sizing = sizing_of(demand, candidates);
    int64_t tasks = MAX(sizing.least.of[PART_TASKS], demand->max_nodes == 1 ? sizing.total.of[PART_TASKS] : 0);
    int64_t cpus = MAX(demand->overcommit ? 0 : tasks * demand->cpus_per_task, demand->min_cpus_per_node);
    cpus = MIN(cpus, MAX_NODE_CPUS + 1);
    int64_t memory_mb = demand->memory_per_cpu_mb ? cpus * demand->memory_per_cpu_mb : demand->memory_mb;
    return vacancy_of(MAX(cpus, demand->exclusive ? candidates->fewest_cpus : 0),
                      demand->shares_memory || demand->all_memory ? 0 : memory_mb);
}

sifter_t sifter_of(const demand_t *demand, const candidates_t *candidates, view_t view) {
    return (sifter_t){candidates, candidates->positions ? view.vacancies : NULL, least_vacancy(demand, candidates)};
}

ptrdiff_t sifter_next(const sifter_t *sifter, ptrdiff_t index) {
    if (!sifter->vacancies || index < sifter->candidates->required_count) {
        return index;
    }
    const int32_t *positions = sifter->candidates->positions;
    for (ptrdiff_t count = arrlen(positions); index < count; index++) {
        vacancy_t vacancy = sifter->vacancies[positions[index]];
        if ((vacancy.cpus >= sifter->least.cpus) & (vacancy.memory_mb >= sifter->least.memory_mb)) {
            break;
        }
    }
    return index;
}
