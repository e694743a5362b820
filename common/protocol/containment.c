#include "common/protocol/containment.h"

static void spread_add(task_spread_t *total, bool is_empty, const task_spread_t *part) {
    total->total += part->total;
    if (is_empty || part->most > total->most || (part->most == total->most && part->most_rank < total->most_rank)) {
        total->most = part->most;
        total->most_rank = part->most_rank;
    }
    if (is_empty || part->least < total->least ||
        (part->least == total->least && part->least_rank < total->least_rank)) {
        total->least = part->least;
        total->least_rank = part->least_rank;
    }
}

void usage_add(usage_t *total, const usage_t *part) {
    EACH_FIELD(field, usage_type()) {
        if (part->tasks && field->record == task_spread_type) {
            spread_add(field_value(field, total, 0), !total->tasks, field_value(field, part, 0));
        }
    }
    total->tasks += part->tasks;
    total->user_cpu_ms += part->user_cpu_ms;
    total->system_cpu_ms += part->system_cpu_ms;
    total->peak_memory_kb = MAX(total->peak_memory_kb, part->peak_memory_kb);
}

void means_narrow(means_t *means, const containment_rules_t *rules) {
    means->affinity &= !rules->unbound;
    means->cpuset &= means->affinity && !rules->loose_cores;
    means->memory &= !rules->loose_memory;
    means->loose_memory = rules->loose_memory;
    means->devices &= !rules->loose_devices;
}
