#include "common/protocol/containment.h"

void usage_add(usage_t *total, const usage_t *part) {
    total->user_cpu_ms += part->user_cpu_ms;
    total->system_cpu_ms += part->system_cpu_ms;
    total->peak_memory_kb = MAX(total->peak_memory_kb, part->peak_memory_kb);
    total->peak_task_memory_kb = MAX(total->peak_task_memory_kb, part->peak_task_memory_kb);
}

void means_narrow(means_t *means, const containment_rules_t *rules) {
    means->cpuset &= means->affinity && !rules->loose_cores;
    means->memory &= !rules->loose_memory;
    means->devices &= !rules->loose_devices;
}
