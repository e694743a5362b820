#include "nodeagent/contain/task_tally.h"

static tallied_task_t *find_task(tallied_task_t *tasks, pid_t process) {
    EACH(task, tasks) {
        if (task->process == process) {
            return task;
        }
    }
    return NULL;
}

void task_tally_follow(tallied_task_t **tasks, int64_t rank, pid_t process) {
    if (!*tasks || arrlast(*tasks).rank != rank) {
        arrput(*tasks, ((tallied_task_t){.rank = rank, .process = process}));
    }
}

static void raise_to(use_t *most, const use_t *use) {
    for (int kind = 0; kind < USE_KINDS; kind++) {
        most->of[kind] = MAX(most->of[kind], use->of[kind]);
    }
}

// Whose an orphan was cannot be told, unless there is one task. The whole step's memory may have been counted better,
// with each shared page once, and then no task has more than that.
void task_tally_look(tallied_task_t *tasks, const reading_t *reading) {
    bool is_alone = arrlen(tasks) == 1;
    use_t use = {0};
    EACH(branch, reading->branches) {
        tallied_task_t *task = is_alone ? tasks : find_task(tasks, branch->child);
        for (int kind = 0; kind < USE_KINDS; kind++) {
            use.of[kind] = branch->use.of[kind] + (is_alone ? use.of[kind] : 0);
        }
        use.of[USE_RESIDENT_KB] = MIN(use.of[USE_RESIDENT_KB], reading->resident_kb);
        if (task) {
            raise_to(&task->most, &use);
        }
    }
}

int task_tally_reap(tallied_task_t *tasks, reaped_t *reaped, pid_t child) {
    tallied_task_t *task = find_task(tasks, child);
    use_t use = {0};
    int status = meter_reap(child, reaped, task ? &use : NULL);
    if (task) {
        task->process = 0;
        raise_to(&task->most, &use);
    }
    return status;
}

static task_spread_t spread_of(const tallied_task_t *task, use_kind_t kind) {
    int64_t value = task->most.of[kind];
    return (task_spread_t){
        .total = value, .most = value, .most_rank = task->rank, .least = value, .least_rank = task->rank};
}

void task_tally_spread(const tallied_task_t *tasks, usage_t *usage) {
    EACH(task, tasks) {
        usage_add(usage, &(usage_t){.tasks = 1,
                                    .cpu_ms = spread_of(task, USE_CPU_MS),
                                    .resident_kb = spread_of(task, USE_RESIDENT_KB),
                                    .virtual_kb = spread_of(task, USE_VIRTUAL_KB),
                                    .major_faults = spread_of(task, USE_MAJOR_FAULTS),
                                    .read_bytes = spread_of(task, USE_READ_BYTES),
                                    .written_bytes = spread_of(task, USE_WRITTEN_BYTES)});
    }
}
