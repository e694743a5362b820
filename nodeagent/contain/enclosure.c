#include "nodeagent/contain/enclosure.h"

#include "common/limits.h"

// The index of each core's first thread, and then the number of threads.
static int64_t *core_starts(const processor_t *processors) {
    int64_t *starts = NULL;
    for (ptrdiff_t index = 0; index <= arrlen(processors); index++) {
        if (index == 0 || index == arrlen(processors) || processors[index].core != processors[index - 1].core) {
            arrput(starts, index);
        }
    }
    return starts;
}

// A node that claims more CPUs than the machine has, as config_overrides allows, counts round the machine again.
static processor_t *processors_of(const holding_t *holding, const bounds_t *bounds, const processor_t *machine) {
    if (!machine) {
        return NULL;
    }
    AUTO_ARRAY int64_t *starts = core_starts(machine);
    bool by_core = bounds->cpus_are_cores && bounds->node_cpus < arrlen(starts);
    processor_t *processors = NULL;
    EACH(cpu, holding->cpus) {
        size_t place = (size_t)*cpu % (by_core ? arrlenu(starts) - 1 : arrlenu(machine));
        int64_t first = by_core ? starts[place] : (int64_t)place;
        int64_t end = by_core ? starts[place + 1] : first + 1;
        for (int64_t index = first; index < end; index++) {
            arrput(processors, machine[index]);
        }
    }
    return processors;
}

int64_t memory_part_kb(double whole_kb, int64_t percent) {
    double part_kb = whole_kb * (double)percent / 100;
    return (int64_t)MAX(0, MIN(part_kb, MAX_MEMORY_MB * KIB));
}

static int64_t memory_limit_kb(int64_t asked_mb, const containment_rules_t *rules) {
    if (!asked_mb || rules->loose_memory) {
        return 0;
    }
    int64_t percent = rules->memory_percent ? rules->memory_percent : 100;
    return MAX(memory_part_kb((double)asked_mb * KIB, percent),
               memory_part_kb((double)rules->least_memory_mb * KIB, 100));
}

static int64_t position_of(char *const *files, const char *file, int64_t otherwise) {
    EACH(candidate, files) {
        if (text_equal(*candidate, file)) {
            return candidate - files;
        }
    }
    return otherwise;
}

static void bar_others(enclosure_t *enclosure, char *const *files) {
    EACH(file, files) {
        if (!texts_contain(enclosure->own_devices, *file) && !texts_contain(enclosure->barred_devices, *file)) {
            arrput(enclosure->barred_devices, text_copy(*file));
        }
    }
}

// CUDA numbers the GPUs that it can open. Where the node hands out none, the machine's are left to whoever wants them.
static void enclose_gpus(enclosure_t *enclosure, const bounds_t *bounds, const inventory_t *inventory) {
    bool is_real = bounds->node_gpus && !inventory->pretend;
    char *const *files = !is_real ? NULL : bounds->gpu_files ? bounds->gpu_files : inventory->gpu_files;
    enclosure->hides_gpus = is_real;
    enclosure->means.devices &= arrlen(files) >= MAX(bounds->node_gpus, 1);
    EACH(gpu, bounds->step.gpus) {
        const char *file = files && (size_t)*gpu < arrlenu(files) ? files[*gpu] : NULL;
        if (file) {
            arrput(enclosure->own_devices, text_copy(file));
        }
        int64_t number =
            enclosure->means.devices ? gpu - bounds->step.gpus : position_of(inventory->gpu_files, file, *gpu);
        arrput(enclosure->visible_gpus, number);
    }
    if (enclosure->means.devices) {
        bar_others(enclosure, files);
        bar_others(enclosure, inventory->gpu_files);
    }
}

enclosure_t enclosure_of(const bounds_t *bounds, const inventory_t *inventory, const containment_rules_t *rules) {
    if (!bounds->job.cpus) { // a Prolog or Epilog, which may leave daemons
        return (enclosure_t){0};
    }
    const processor_t *machine = rules->unbound ? NULL : inventory->processors;
    enclosure_t enclosure = {
        .means = means_copy(&inventory->means),
        .job_processors = processors_of(&bounds->job, bounds, machine),
        .step_processors = processors_of(&bounds->step, bounds, machine),
        .job_memory_kb = memory_limit_kb(bounds->job.memory_mb, rules),
        .step_memory_kb = memory_limit_kb(bounds->step.memory_mb, rules),
    };
    if (enclosure.job_memory_kb && (!enclosure.step_memory_kb || enclosure.step_memory_kb > enclosure.job_memory_kb)) {
        enclosure.step_memory_kb = enclosure.job_memory_kb;
    }
    means_narrow(&enclosure.means, rules);
    enclose_gpus(&enclosure, bounds, inventory);
    return enclosure;
}
