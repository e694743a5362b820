#include <inttypes.h>

#include "common/limits.h"
#include "nodeagent/contain/binding.h"
#include "tests/unit/test.h"

enum { CORES = 4 };

static int64_t *digits_of(const char *text) {
    int64_t *numbers = NULL;
    for (; *text; text++) {
        arrput(numbers, *text - '0');
    }
    return numbers;
}

// Two sockets of two cores of two threads, numbered as x86 firmware does: a core's second thread is 4 above its first.
static inventory_t machine(void) {
    inventory_t inventory = {.means.affinity = true, .gpu_files = text_split("/dev/a /dev/b /dev/c", " ")};
    for (int64_t core = 0; core < CORES; core++) {
        arrput(inventory.processors, ((processor_t){core, core, core / 2, core / 2}));
        arrput(inventory.processors, ((processor_t){core + CORES, core, core / 2, core / 2}));
    }
    return inventory;
}

static bounds_t bounds_of(int64_t node_cpus, const char *cpus, const char *gpus) {
    holding_t holding = {.cpus = digits_of(cpus), .gpus = digits_of(gpus)};
    return (bounds_t){.job = holding_copy(&holding),
                      .step = holding,
                      .node_cpus = node_cpus,
                      .cpus_are_cores = node_cpus == CORES,
                      .node_gpus = 3};
}

static const struct {
    int64_t node_cpus;
    const char *cpus;
    int64_t tasks;
    const char *bind;
    const char *masks;
} bindings[] = {
    {8, "23", 0, NULL, "0x22"},
    {4, "13", 0, NULL, "0xaa"},
    {16, "89", 0, NULL, "0x11"},
    {8, "0123", 4, NULL, "0x1 0x10 0x2 0x20"},
    {8, "0123", 2, NULL, "0x11 0x22"},
    {8, "0123", 3, NULL, "0x33 0x33 0x33"},
    {8, "01234567", 2, NULL, "0x33 0xcc"},
    {8, "01234567", 2, "cores", "0x11 0x44"},
    {8, "0123", 2, "none", "0x33 0x33"},
    {8, "0123", 3, "map_cpu:5,0", "0x20 0x1 0x20"},
    {8, "0123", 1, "mask_cpu:0x12", "0x12"},
    {8, "0123", 1, "map_cpu:2", "CPU binding outside of job step allocation, allocated CPUs are: 0x33"},
};

TEST_EACH(tasks_are_bound_within_the_ledgers_cpus, COUNT_OF(bindings)) {
    AUTO_RECORD(inventory) inventory = machine();
    AUTO_RECORD(bounds) bounds = bounds_of(bindings[_i].node_cpus, bindings[_i].cpus, "");
    bounds.tasks = bindings[_i].tasks;
    AUTO_RECORD(enclosure) enclosure = enclosure_of(&bounds, &inventory, &(containment_rules_t){0});
    AUTO(cpu_bind_clear) cpu_bind_t bind = {0};
    AUTO_FREE char *error = NULL;
    ck_assert(cpu_bind_parse(bindings[_i].bind, &bind, &error));
    AUTO_TEXTS char **masks = NULL;
    for (int64_t rank = 0; rank < MAX(bounds.tasks, 1); rank++) {
        AUTO_ARRAY int64_t *ids = binding_of_task(enclosure.step_processors, &bounds, &bind, rank, &error);
        arrput(masks, ids ? binding_mask(ids) : TAKE(error));
    }
    assert_owned_text(texts_join(masks, " "), bindings[_i].masks);
}

TEST(gpus_are_renumbered_only_behind_the_filter) {
    AUTO_RECORD(inventory) inventory = machine();
    AUTO_RECORD(bounds) bounds = bounds_of(8, "0", "2");
    inventory.means.devices = true;
    AUTO_RECORD(enclosure) filtered = enclosure_of(&bounds, &inventory, &(containment_rules_t){0});
    ck_assert_int_eq(filtered.visible_gpus[0], 0);
    assert_owned_text(texts_join(filtered.barred_devices, " "), "/dev/a /dev/b");
    AUTO_RECORD(enclosure) open = enclosure_of(&bounds, &inventory, &(containment_rules_t){.loose_devices = true});
    ck_assert_int_eq(open.visible_gpus[0], 2);
    ck_assert_ptr_null(open.barred_devices);
}

TEST(negative_indices_name_nothing_outside_the_machine) {
    AUTO_RECORD(inventory) inventory = machine();
    AUTO_RECORD(bounds) bounds = bounds_of(8, "0", "0");
    bounds.step.cpus[0] = bounds.step.gpus[0] = -1;
    AUTO_RECORD(enclosure) enclosure = enclosure_of(&bounds, &inventory, &(containment_rules_t){0});
    ck_assert_int_eq(enclosure.step_processors[0].id, 7);
    ck_assert_ptr_null(enclosure.own_devices);
}

TEST(steps_limit_follows_the_sites_rules_and_never_passes_the_jobs) {
    AUTO_RECORD(inventory) inventory = machine();
    AUTO_RECORD(bounds) bounds = bounds_of(8, "0", "");
    bounds.job.memory_mb = 100;
    AUTO_RECORD(enclosure) whole = enclosure_of(&bounds, &inventory, &(containment_rules_t){.memory_percent = 150});
    ck_assert_int_eq(whole.step_memory_kb, 150 * KIB);
    bounds.step.memory_mb = 10;
    AUTO_RECORD(enclosure) part = enclosure_of(&bounds, &inventory, &(containment_rules_t){.least_memory_mb = 30});
    ck_assert_int_eq(part.step_memory_kb, 30 * KIB);
    ck_assert_int_eq(part.job_memory_kb, 100 * KIB);
    bounds.job.memory_mb = INT64_MAX;
    AUTO_RECORD(enclosure) vast = enclosure_of(&bounds, &inventory, &(containment_rules_t){.memory_percent = 150});
    ck_assert_int_eq(vast.job_memory_kb, MAX_MEMORY_MB * KIB);
}
