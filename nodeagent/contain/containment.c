#include "nodeagent/contain/containment.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/clock.h"
#include "common/limits.h"
#include "common/notation/gpu_bind.h"
#include "nodeagent/contain/binding.h"
#include "nodeagent/contain/cgroup.h"
#include "nodeagent/contain/device_filter.h"
#include "nodeagent/contain/memory_watch.h"

struct containment {
    const assignment_t *assignment;
    char *cgroup;  // the step's, or NULL
    char *failure; // to set it up
    bool was_killed;
    memory_watch_t watch;
    char *excess; // found, and not yet told
    bool has_told;
};

static char *join_numbers(const int64_t *numbers) {
    char *list = text_copy("");
    for (ptrdiff_t index = 0; index < arrlen(numbers); index++) {
        text_append(&list, "%s%" PRId64, index ? "," : "", numbers[index]);
    }
    return list;
}

static bool limit_cpus(const assignment_t *assignment, const char *cgroup, const processor_t *processors) {
    if (!assignment->enclosure.means.cpuset || !processors) {
        return true;
    }
    AUTO_ARRAY int64_t *ids = binding_of_all(processors);
    AUTO_FREE char *list = join_numbers(ids);
    return cgroup_write(cgroup, "cpuset.cpus", "%s", list);
}

// A kernel that does not count swap has no file for it.
static bool limit_memory(const assignment_t *assignment, const char *cgroup, int64_t limit_kb) {
    if (!assignment->enclosure.means.memory || !limit_kb) {
        return true;
    }
    const containment_rules_t *rules = &assignment->settings.containment;
    int64_t swap_kb = memory_part_kb((double)limit_kb, rules->swap_percent);
    return cgroup_write(cgroup, "memory.max", "%" PRId64 "K", limit_kb) &&
           (rules->loose_swap || cgroup_write(cgroup, "memory.swap.max", "%" PRId64 "K", swap_kb) || errno == ENOENT);
}

static bool set_up_cgroup(const assignment_t *assignment, const char *own) {
    const enclosure_t *enclosure = &assignment->enclosure;
    AUTO_FREE char *job = cgroup_of_job(&enclosure->means, &assignment->step);
    bool dies_whole = enclosure->means.memory && enclosure->step_memory_kb;
    return cgroup_make_step(&enclosure->means, &assignment->step) &&
           limit_cpus(assignment, job, enclosure->job_processors) &&
           limit_cpus(assignment, own, enclosure->step_processors) &&
           limit_memory(assignment, job, enclosure->job_memory_kb) &&
           limit_memory(assignment, own, enclosure->step_memory_kb) &&
           (!dies_whole || cgroup_write(own, "memory.oom.group", "1")) &&
           (!enclosure->barred_devices || device_filter_bar(own, enclosure->barred_devices));
}

static bool set_up(const assignment_t *assignment, const char *cgroup, char **error) {
    EACH(device, assignment->enclosure.own_devices) {
        if (access(*device, F_OK) < 0) {
            return fail(error, "a GPU's device file is missing: %s: %s", *device, strerror(errno));
        }
    }
    return !cgroup || set_up_cgroup(assignment, cgroup) ||
           fail(error, "cannot set up the cgroup %s: %s", cgroup, strerror(errno));
}

containment_t *containment_new(const assignment_t *assignment) {
    const means_t *means = &assignment->enclosure.means;
    containment_t *containment = NEW(containment_t);
    containment->assignment = assignment;
    containment->cgroup = means->cgroup ? cgroup_of_step(means, &assignment->step) : NULL;
    containment->watch = memory_watch_start(assignment, means->memory ? containment->cgroup : NULL);
    set_up(assignment, containment->cgroup, &containment->failure);
    return containment;
}

void containment_destroy(containment_t **containment) {
    containment_t *closing = TAKE(*containment);
    if (!closing) {
        return;
    }
    free(closing->cgroup);
    free(closing->failure);
    free(closing->excess);
    arrfree(closing->watch.tasks);
    free(closing);
}

// Some kernels kill a child that is born straight into a cgroup that has ever been killed.
pid_t containment_fork(containment_t *containment, char **error) {
    if (containment->failure) {
        text_set(error, containment->failure);
        return -1;
    }
    const char *cgroup = containment->cgroup;
    pid_t child = !cgroup ? fork() : containment->was_killed ? cgroup_fork_and_move(cgroup) : cgroup_fork(cgroup);
    if (child < 0) {
        text_replace_formatted(error, "cannot start a process: %s", strerror(errno));
    }
    return child;
}

void containment_follow(containment_t *containment, int64_t rank, pid_t task) {
    task_tally_follow(&containment->watch.tasks, rank, task);
}

pid_t containment_reap(containment_t *containment, int *status) {
    siginfo_t ended = {0};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT | __WALL) < 0) {
        return -1;
    }
    *status = ended.si_pid ? task_tally_reap(containment->watch.tasks, &containment->watch.reaped, ended.si_pid) : 0;
    return ended.si_pid;
}

static bool set_affinity(const int64_t *ids, char **error) {
    size_t size = CPU_ALLOC_SIZE(MAX_NODE_CPUS);
    AUTO_FREE cpu_set_t *set = memory_allocate(size);
    EACH(id, ids) {
        CPU_SET_S(*id, size, set);
    }
    return sched_setaffinity(0, size, set) == 0 || fail(error, "cannot bind to the job's CPUs: %s", strerror(errno));
}

static bool bind_task(const assignment_t *assignment, int64_t local_rank, int64_t rank, char **error) {
    const bounds_t *bounds = &assignment->launch.bounds;
    AUTO(cpu_bind_clear) cpu_bind_t bind = {0};
    if (!cpu_bind_parse(bounds->cpu_bind, &bind, error)) {
        return false;
    }
    AUTO_ARRAY int64_t *ids = binding_of_task(assignment->enclosure.step_processors, bounds, &bind, local_rank, error);
    if (!ids || !set_affinity(ids, error)) {
        return false;
    }
    if (bind.verbose) {
        AUTO_FREE char *mask = binding_mask(ids);
        dprintf(STDERR_FILENO, "cpu-bind=%s - %s, task %2" PRId64 " %2" PRId64 " [%d]: mask %s set\n",
                bind.rule == BIND_NONE ? "NONE" : "MASK", assignment->node, rank, local_rank, getpid(), mask);
    }
    return true;
}

// The last two, which are for AMD's GPUs, are renumbered if the controller has set them.
static bool show_gpus(const assignment_t *assignment, int64_t local_rank, char **error) {
    static const char *const variables[] = {"CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ROCR_VISIBLE_DEVICES"};
    AUTO(gpu_bind_clear) gpu_bind_t bind = {.gpus_per_task = assignment->launch.bounds.gpus_per_task};
    if (!gpu_bind_parse(assignment->launch.bounds.gpu_bind, &bind, error)) {
        return false;
    }
    AUTO_ARRAY int64_t *gpus = gpu_bind_choose(&bind, assignment->enclosure.visible_gpus, local_rank);
    AUTO_FREE char *list = join_numbers(gpus);
    for (size_t row = 0; row < COUNT_OF(variables); row++) {
        if (row == 0 || getenv(variables[row])) {
            setenv(variables[row], list, true);
        }
    }
    return true;
}

bool containment_enter(const assignment_t *assignment, int64_t local_rank, int64_t rank, char **error) {
    const enclosure_t *enclosure = &assignment->enclosure;
    if ((enclosure->hides_gpus || enclosure->visible_gpus) && !show_gpus(assignment, local_rank, error)) {
        return false;
    }
    return !enclosure->step_processors || bind_task(assignment, local_rank, rank, error);
}

void containment_kill(containment_t *containment) {
    containment->was_killed |= containment->cgroup && cgroup_write(containment->cgroup, "cgroup.kill", "1");
}

int64_t containment_next_look_ms(const containment_t *containment) {
    return containment->excess ? 0 : containment->watch.next_look_ms;
}

static void note(containment_t *containment, char *excess) {
    if (containment->excess || containment->has_told) {
        free(excess);
    } else {
        containment->excess = excess;
    }
}

static char *tell(containment_t *containment) {
    containment->has_told |= containment->excess != NULL;
    return TAKE(containment->excess);
}

char *containment_look(containment_t *containment) {
    if (clock_steady_ms() >= containment->watch.next_look_ms) {
        note(containment, memory_watch_look(&containment->watch));
    }
    return tell(containment);
}

char *containment_look_back(containment_t *containment) {
    note(containment, memory_watch_look_back(&containment->watch));
    return tell(containment);
}

// A cgroup also has the time of processes whose parents never asked how they ended.
static usage_t total_usage(containment_t *containment) {
    note(containment, memory_watch_look_back(&containment->watch));
    usage_t usage = containment->watch.usage;
    task_tally_spread(containment->watch.tasks, &usage);
    if (containment->cgroup) {
        usage.user_cpu_ms = cgroup_read_number(containment->cgroup, "cpu.stat", "user_usec") / 1000;
        usage.system_cpu_ms = cgroup_read_number(containment->cgroup, "cpu.stat", "system_usec") / 1000;
    }
    return usage;
}

usage_t containment_usage(containment_t *containment) {
    note(containment, memory_watch_look(&containment->watch));
    return total_usage(containment);
}

usage_t containment_end(containment_t *containment) {
    usage_t usage = total_usage(containment);
    memory_watch_stop(&containment->watch);
    cgroup_remove_step(&containment->assignment->enclosure.means, &containment->assignment->step);
    return usage;
}
