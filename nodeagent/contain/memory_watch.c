#include "nodeagent/contain/memory_watch.h"

#include <inttypes.h>

#include "common/host/clock.h"
#include "common/limits.h"
#include "nodeagent/contain/cgroup.h"
#include "nodeagent/contain/meter.h"
#include "nodeagent/spool.h"

enum {
    // A young step is looked at often, so that a short one has a peak too.
    SHORTEST_PAUSE_MS = 50,
    AGE_PER_PAUSE = 4,
    LONGEST_PAUSE_MS = 5000,
    LONGEST_GUARDING_PAUSE_MS = 500, // while looking is all that keeps a limit
    PAUSE_PER_COST = 50,             // so that looking takes at most 2% of one core

    PROGRAM_FILES_KB = 32 * KIB, // allowed for the code of a process that was never seen alive
};

static bool is_guarding(const memory_watch_t *watch) {
    return watch->assignment->enclosure.step_memory_kb && !watch->cgroup;
}

memory_watch_t memory_watch_start(const assignment_t *assignment, const char *cgroup) {
    int64_t now_ms = clock_steady_ms();
    return (memory_watch_t){
        .assignment = assignment, .cgroup = cgroup, .start_ms = now_ms, .next_look_ms = now_ms + SHORTEST_PAUSE_MS};
}

void memory_watch_stop(memory_watch_t *watch) {
    if (TAKE(watch->has_posted)) {
        spool_post_memory(&watch->assignment->step, NULL);
    }
}

static char *verdict(const memory_watch_t *watch, int64_t limit_kb, int64_t peak_kb) {
    const step_id_t *step = &watch->assignment->step;
    AUTO_FREE char *number = step->number == STEP_BATCH ? text_copy("batch") : text_format("%" PRId64, step->number);
    return text_format("StepId=%" PRId64 ".%s exceeded the memory limit on %s (oom-kill): limit %" PRId64
                       " MB, peak %" PRId64 " MB",
                       step->job_id, number, watch->assignment->node, limit_kb / KIB, howmany(peak_kb, KIB));
}

// The kernel counts a kill for want of memory in the whole machine too, which a step without a limit may meet.
static char *kernels_verdict(memory_watch_t *watch) {
    const enclosure_t *enclosure = &watch->assignment->enclosure;
    if (!watch->cgroup || !enclosure->step_memory_kb ||
        !cgroup_read_number(watch->cgroup, "memory.events", "oom_kill")) {
        return NULL;
    }
    int64_t peak_kb = cgroup_read_number(watch->cgroup, "memory.peak", NULL) / KIB; // since Linux 5.19
    watch->usage.peak_memory_kb = MAX(watch->usage.peak_memory_kb, peak_kb);
    if (cgroup_read_number(watch->cgroup, "memory.events", "oom")) {
        return verdict(watch, enclosure->step_memory_kb, watch->usage.peak_memory_kb);
    }
    AUTO_FREE char *job = cgroup_of_job(&enclosure->means, &watch->assignment->step);
    peak_kb = cgroup_read_number(job, "memory.peak", NULL) / KIB;
    return verdict(watch, enclosure->job_memory_kb, MAX(peak_kb, watch->usage.peak_memory_kb));
}

// The job's steps post what they have. When together they have too much, the largest goes, as with the kernel.
// Only near a limit is it worth the time to tell what a step holds from what it has resident, which is never less.
static char *guard(memory_watch_t *watch, reading_t *reading) {
    const enclosure_t *enclosure = &watch->assignment->enclosure;
    AUTO_ARRAY posted_memory_t *others = spool_read_posted_memory(&watch->assignment->step);
    int64_t room_kb = enclosure->job_memory_kb ? enclosure->job_memory_kb : INT64_MAX;
    EACH(other, others) {
        room_kb -= other->kilobytes;
    }
    posted_memory_t own = {reading->resident_kb, reading->resident_kb > MIN(enclosure->step_memory_kb, room_kb)};
    if (own.is_exact) {
        own.kilobytes = reading->resident_kb = meter_held_memory_kb();
    }
    spool_post_memory(&watch->assignment->step, &own);
    watch->has_posted = true;
    if (own.kilobytes > enclosure->step_memory_kb) {
        return verdict(watch, enclosure->step_memory_kb, own.kilobytes);
    }
    bool is_to_blame = own.kilobytes > room_kb;
    EACH(other, others) {
        is_to_blame &= other->is_exact && other->kilobytes <= own.kilobytes;
    }
    return is_to_blame ? verdict(watch, enclosure->job_memory_kb, enclosure->job_memory_kb - room_kb + own.kilobytes)
                       : NULL;
}

static void plan_next_look(memory_watch_t *watch, int64_t began_ms) {
    int64_t now_ms = clock_steady_ms();
    int64_t longest_ms = is_guarding(watch) ? LONGEST_GUARDING_PAUSE_MS : LONGEST_PAUSE_MS;
    int64_t pause_ms = MIN(MAX((now_ms - watch->start_ms) / AGE_PER_PAUSE, SHORTEST_PAUSE_MS), longest_ms);
    watch->next_look_ms = now_ms + MAX(pause_ms, (meter_own_cpu_ms() - began_ms) * PAUSE_PER_COST);
}

char *memory_watch_look(memory_watch_t *watch) {
    int64_t began_ms = meter_own_cpu_ms();
    AUTO(reading_clear) reading_t reading = meter_read(&watch->reaped);
    watch->most_shared_kb = MAX(watch->most_shared_kb, reading.shared_kb);
    char *excess = is_guarding(watch) ? guard(watch, &reading) : kernels_verdict(watch);
    if (watch->cgroup) { // which counts a shared page once
        reading.resident_kb = MIN(reading.resident_kb, cgroup_read_number(watch->cgroup, "memory.current", NULL) / KIB);
    }
    usage_t *usage = &watch->usage;
    usage->user_cpu_ms = MAX(usage->user_cpu_ms, reading.user_cpu_ms);
    usage->system_cpu_ms = MAX(usage->system_cpu_ms, reading.system_cpu_ms);
    usage->peak_memory_kb = MAX(usage->peak_memory_kb, reading.resident_kb);
    task_tally_look(watch->tasks, &reading);
    plan_next_look(watch, began_ms);
    return excess;
}

// A process can pass the limit and end between two looks. The kernel keeps its peak, but with mapped files in it.
char *memory_watch_look_back(memory_watch_t *watch) {
    const reaped_t *reaped = &watch->reaped;
    usage_t *usage = &watch->usage;
    usage->user_cpu_ms = MAX(usage->user_cpu_ms, reaped->user_cpu_us / 1000);
    usage->system_cpu_ms = MAX(usage->system_cpu_ms, reaped->system_cpu_us / 1000);
    usage->peak_memory_kb = MAX(usage->peak_memory_kb, reaped->peak_memory_kb);
    if (!is_guarding(watch)) {
        return kernels_verdict(watch);
    }
    int64_t limit_kb = watch->assignment->enclosure.step_memory_kb;
    int64_t surely_held_kb = reaped->peak_memory_kb - MAX(watch->most_shared_kb, PROGRAM_FILES_KB);
    return MIN(surely_held_kb, reaped->faulted_kb) > limit_kb ? verdict(watch, limit_kb, reaped->peak_memory_kb) : NULL;
}
