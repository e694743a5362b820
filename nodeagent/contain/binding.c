#include "nodeagent/contain/binding.h"

#include <assert.h>

enum { BITS_PER_DIGIT = 4 };

static int64_t unit_of(const processor_t *processor, bind_unit_t unit) {
    const int64_t numbers[] = {[BIND_THREADS] = processor->id,
                               [BIND_CORES] = processor->core,
                               [BIND_DOMAINS] = processor->domain,
                               [BIND_SOCKETS] = processor->socket};
    return numbers[unit];
}

static bool is_among(const int64_t *numbers, int64_t number) {
    EACH(candidate, numbers) {
        if (*candidate == number) {
            return true;
        }
    }
    return false;
}

static void add_once(int64_t **numbers, int64_t number) {
    if (!is_among(*numbers, number)) {
        arrput(*numbers, number);
    }
}

static int64_t *units_of(const processor_t *processors, bind_unit_t unit) {
    int64_t *units = NULL;
    EACH(processor, processors) {
        add_once(&units, unit_of(processor, unit));
    }
    return units;
}

int64_t *binding_of_all(const processor_t *processors) {
    return units_of(processors, BIND_THREADS);
}

static int64_t *within_units(const processor_t *processors, bind_unit_t unit, const int64_t *units) {
    int64_t *ids = NULL;
    EACH(processor, processors) {
        if (is_among(units, unit_of(processor, unit))) {
            add_once(&ids, processor->id);
        }
    }
    return ids;
}

static int64_t threads_per_task(const processor_t *processors, const bounds_t *bounds) {
    return MAX(bounds->cpus_per_task, 1) * MAX(arrlen(processors) / MAX(arrlen(bounds->step.cpus), 1), 1);
}

// Tasks start at even distances, so that a few tasks on many cores do not crowd into one. Each then takes its threads,
// and the rest of the units that those are in.
static int64_t *bind_evenly(const processor_t *processors, const bounds_t *bounds, bind_unit_t unit, int64_t rank) {
    int64_t count = arrlen(processors);
    assert(count > 0 && bounds->tasks > 0);
    int64_t width = MIN(threads_per_task(processors, bounds), count);
    int64_t stride = MAX(count / bounds->tasks, width);
    AUTO_ARRAY int64_t *units = NULL;
    for (int64_t thread = 0; thread < width; thread++) {
        add_once(&units, unit_of(&processors[(rank * stride + thread) % count], unit));
    }
    return within_units(processors, unit, units);
}

// As Slurm: only if the tasks fill the threads, or there is one for each core or socket.
static int64_t *bind_automatically(const processor_t *processors, const bounds_t *bounds, int64_t rank) {
    int64_t threads = threads_per_task(processors, bounds);
    if (bounds->tasks * threads == arrlen(processors)) {
        return bind_evenly(processors, bounds, BIND_THREADS, rank);
    }
    const bind_unit_t wider[] = {BIND_CORES, BIND_SOCKETS};
    for (size_t row = 0; row < COUNT_OF(wider); row++) {
        AUTO_ARRAY int64_t *units = units_of(processors, wider[row]);
        if (arrlen(units) == bounds->tasks && bounds->tasks * threads < arrlen(processors)) {
            AUTO_ARRAY int64_t *own = NULL;
            arrput(own, units[rank]);
            return within_units(processors, wider[row], own);
        }
    }
    return binding_of_all(processors);
}

static int64_t *bind_as_listed(const processor_t *processors, const cpu_bind_t *bind, int64_t rank, char **error) {
    AUTO_ARRAY int64_t *units = units_of(processors, bind->unit);
    assert(arrlen(bind->sets) > 0);
    const int64_t *wanted = bind->sets[rank % arrlen(bind->sets)];
    EACH(unit, wanted) {
        if (!is_among(units, *unit)) {
            AUTO_FREE char *mask = binding_mask(units);
            text_replace_formatted(error, "CPU binding outside of job step allocation, allocated %s are: %s",
                                   bind->unit == BIND_DOMAINS ? "locality domains" : "CPUs", mask);
            return NULL;
        }
    }
    return within_units(processors, bind->unit, wanted);
}

static int64_t *bind_by_rank(const processor_t *processors, bind_unit_t unit, int64_t rank) {
    AUTO_ARRAY int64_t *units = units_of(processors, unit);
    AUTO_ARRAY int64_t *own = NULL;
    assert(arrlen(units) > 0);
    arrput(own, units[rank % arrlen(units)]);
    return within_units(processors, unit, own);
}

int64_t *binding_of_task(const processor_t *processors, const bounds_t *bounds, const cpu_bind_t *bind,
                         int64_t local_rank, char **error) {
    switch (local_rank < bounds->tasks ? bind->rule : BIND_NONE) {
    case BIND_AUTOMATIC:
        return bind_automatically(processors, bounds, local_rank);
    case BIND_EVENLY:
        return bind_evenly(processors, bounds, bind->unit, local_rank);
    case BIND_RANK:
        return bind_by_rank(processors, bind->unit, local_rank);
    case BIND_MAP:
    case BIND_MASK:
        return bind_as_listed(processors, bind, local_rank, error);
    case BIND_NONE:
        break;
    }
    return binding_of_all(processors);
}

char *binding_mask(const int64_t *ids) {
    int64_t highest = 0;
    EACH(id, ids) {
        highest = MAX(highest, *id);
    }
    char *mask = text_copy("0x");
    for (int64_t place = highest / BITS_PER_DIGIT; place >= 0; place--) {
        unsigned digit = 0;
        EACH(id, ids) {
            digit |= *id / BITS_PER_DIGIT == place ? 1U << *id % BITS_PER_DIGIT : 0;
        }
        text_append(&mask, "%x", digit);
    }
    return mask;
}
