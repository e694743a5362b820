#include "controller/state/dependencies.h"

#include <inttypes.h>

#include "controller/state/arrays.h"
#include "controller/state/dependency_text.h"
#include "controller/state/lifecycle.h"

// How far the jobs that a dependency names have come.
typedef struct {
    bool known;
    bool waiting;    // some have not started
    bool unfinished; // some have not finished
    bool failed;     // some have finished, and not well
    int64_t last_start_ms;
} progress_t;

typedef enum { VERDICT_WAIT, VERDICT_MET, VERDICT_NEVER } verdict_t;

static void free_records(job_t **records) {
    EACH(record, *records) {
        job_clear(record);
    }
    arrfree(*records);
}

// The records with this id or array id that have left the queue.
static job_t *recall_retired(cluster_t *cluster, int64_t id) {
    AUTO(free_records) job_t *stored = cluster->world.recall_jobs(cluster->world.context, id);
    job_t *retired = NULL;
    EACH(record, stored) {
        if (!job_table_find(&cluster->jobs, record->id)) {
            arrput(retired, TAKE(*record));
        }
    }
    return retired;
}

static void note_record(progress_t *progress, const job_t *job) {
    phase_t phase = job_phase(job);
    progress->known = true;
    progress->waiting |= phase == PHASE_WAITING;
    progress->unfinished |= phase <= PHASE_ACTIVE;
    progress->failed |= phase == PHASE_FAILED;
    progress->last_start_ms = MAX(progress->last_start_ms, job->start_time_ms);
}

static void note_retired(cluster_t *cluster, const dependency_t *dependency, progress_t *progress) {
    AUTO(free_records) job_t *retired = recall_retired(cluster, dependency->job_id);
    EACH(record, retired) {
        AUTO_INDEX_SET tasks = index_set_of(record->array.tasks);
        if (!dependency->on_task || index_set_contains(&tasks, dependency->task)) {
            note_record(progress, record);
        }
    }
}

// While the tally shows that the answer is "wait", a large array's records are not visited.
static progress_t progress_of_array(cluster_t *cluster, const dependency_t *dependency, const array_t *array) {
    progress_t progress = {
        .known = true,
        .waiting = array->tally.in_phase[PHASE_WAITING] > 0,
        .unfinished = tally_unfinished(&array->tally) > 0,
    };
    if (dependency->kind == DEPEND_AFTER ? progress.waiting : progress.unfinished) {
        return progress;
    }
    AUTO_ARRAY job_entry_t **records = array_records(array);
    int64_t missing_tasks = job_record(records[0])->array.count;
    EACH(job, records) {
        note_record(&progress, job_record(*job));
        missing_tasks -= (*job)->task_count;
    }
    if (missing_tasks) {
        note_retired(cluster, dependency, &progress);
    }
    return progress;
}

static progress_t progress_of(cluster_t *cluster, const dependency_t *dependency) {
    array_t *array = job_table_find_array(&cluster->jobs, dependency->job_id);
    if (array && !dependency->on_task) {
        return progress_of_array(cluster, dependency, array);
    }
    const job_entry_t *job = NULL;
    if (array) {
        job = array_find_task(array, dependency->task);
    } else if (!dependency->on_task) {
        job = job_table_find(&cluster->jobs, dependency->job_id);
    }
    progress_t progress = {0};
    if (job) {
        note_record(&progress, job_record(job));
    } else {
        note_retired(cluster, dependency, &progress);
    }
    return progress;
}

static verdict_t judge(cluster_t *cluster, const job_entry_t *job, const dependency_t *dependency,
                       int64_t *recheck_ms) {
    if (dependency->kind == DEPEND_SINGLETON) {
        return job_leads_namesakes(job) ? VERDICT_MET : VERDICT_WAIT;
    }
    progress_t progress = progress_of(cluster, dependency);
    if (dependency->kind == DEPEND_AFTER) {
        int64_t due_ms = progress.last_start_ms + dependency->delay_minutes * MS_PER_MINUTE;
        if (!progress.waiting && dependency->delay_minutes && due_ms > cluster->now_ms) {
            *recheck_ms = *recheck_ms ? MIN(*recheck_ms, due_ms) : due_ms;
            return VERDICT_WAIT;
        }
        return progress.waiting ? VERDICT_WAIT : VERDICT_MET;
    }
    if (progress.unfinished) {
        return VERDICT_WAIT;
    }
    bool wants_failure = dependency->kind == DEPEND_AFTER_NOT_OK;
    return dependency->kind == DEPEND_AFTER_ANY || progress.failed == wants_failure ? VERDICT_MET : VERDICT_NEVER;
}

// Returns whether the record changed.
static bool apply_verdict(job_t *job, ptrdiff_t index, verdict_t verdict) {
    if (verdict == VERDICT_NEVER) {
        job->dependencies[index].failed = true;
    } else if (verdict == VERDICT_MET && (job->any_dependency || arrlen(job->dependencies) == 1)) {
        arrfree(job->dependencies);
    } else if (verdict == VERDICT_MET) {
        arrdel(job->dependencies, index);
    }
    return verdict != VERDICT_WAIT;
}

bool dependencies_update(cluster_t *cluster, job_entry_t *job, int64_t *recheck_ms) {
    job_t *record = job_record(job);
    bool changed = false;
    for (ptrdiff_t index = arrlen(record->dependencies) - 1; index >= 0 && record->dependencies; index--) {
        if (!record->dependencies[index].failed) {
            changed |= apply_verdict(record, index, judge(cluster, job, &record->dependencies[index], recheck_ms));
        }
    }
    return changed;
}

typedef struct {
    int64_t key;
} visited_t;

static bool is_singleton(const job_entry_t *job) {
    const dependency_t *dependencies = job_glance(job).dependencies;
    EACH(dependency, dependencies) {
        if (dependency->kind == DEPEND_SINGLETON) {
            return true;
        }
    }
    return false;
}

// A growing array, which may hold NULL. Of a singleton's namesakes, those before another singleton are left to that.
static job_entry_t **targets_of(job_table_t *jobs, const job_t *job, const dependency_t *dependency) {
    job_entry_t **targets = NULL;
    array_t *array = job_table_find_array(jobs, dependency->job_id);
    if (dependency->kind == DEPEND_SINGLETON) {
        job_entry_t *namesake = job_table_find(jobs, job->id);
        do {
            namesake = job_namesake_before(namesake);
            arrput(targets, namesake);
        } while (namesake && !is_singleton(namesake));
    } else if (array && !dependency->on_task) {
        targets = array_records(array);
    } else {
        arrput(targets, array ? array_find_task(array, dependency->task) : job_table_find(jobs, dependency->job_id));
    }
    return targets;
}

// Whether following dependencies from those of `from` leads to `goal`.
static bool leads_to(cluster_t *cluster, const job_t *from, const job_t *goal) {
    AUTO_ARRAY const job_t **unexplored = NULL;
    visited_t *visited = NULL;
    bool found = false;
    arrput(unexplored, from);
    while (!found && arrlen(unexplored)) {
        const job_t *job = arrpop(unexplored);
        EACH(dependency, job->dependencies) {
            AUTO_ARRAY job_entry_t **targets = targets_of(&cluster->jobs, job, dependency);
            EACH(target, targets) {
                if (*target && hmgeti(visited, (*target)->id) < 0) {
                    hmputs(visited, (visited_t){(*target)->id});
                    arrput(unexplored, job_record(*target));
                    found |= (*target)->id == goal->id;
                }
            }
        }
    }
    hmfree(visited);
    return found;
}

bool dependencies_resolve(cluster_t *cluster, job_t *job, problem_t *problem) {
    AUTO_FREE char *error = NULL;
    arrfree(job->dependencies);
    job->any_dependency = false;
    if (!dependencies_parse(job->request.dependency, &job->dependencies, &job->any_dependency, &error)) {
        return refuse_with_hint(problem, PROBLEM_DEPENDENCY, "%s", error);
    }
    EACH(dependency, job->dependencies) {
        dependency->on_array = dependency->on_task || job_table_find_array(&cluster->jobs, dependency->job_id);
        if (dependency->kind != DEPEND_SINGLETON && !progress_of(cluster, dependency).known) {
            return refuse_with_hint(problem, PROBLEM_DEPENDENCY, "there has never been %s job %" PRId64,
                                    dependency->on_task ? "such a task of" : "a", dependency->job_id);
        }
    }
    // Nothing can wait for a job that has no id yet.
    return !job->id || !leads_to(cluster, job, job) || refuse(problem, PROBLEM_CIRCULAR_DEPENDENCY);
}

void dependencies_watch(cluster_t *cluster, const job_entry_t *job) {
    job_table_t *table = &cluster->jobs;
    const dependency_t *dependencies = job_glance(job).dependencies;
    EACH(dependency, dependencies) {
        if (job_table_find(table, dependency->job_id) || job_table_find_array(table, dependency->job_id)) {
            watcher_t *watchers = hmget(table->watchers, dependency->job_id);
            arrput(watchers, ((watcher_t){job->id, dependency->on_task ? dependency->task : ANY_TASK}));
            hmput(table->watchers, dependency->job_id, watchers);
        }
    }
}

static ptrdiff_t find_corresponding(const job_t *job, int64_t array_id) {
    EACH(dependency, job->dependencies) {
        if (dependency->kind == DEPEND_AFTER_CORRESPONDING && dependency->job_id == array_id && !dependency->on_task &&
            !dependency->failed) {
            return dependency - job->dependencies;
        }
    }
    return -1;
}

// Settles aftercorr for those of the job's tasks whose counterparts are in `finished`. A task with no counterpart is
// left to `judge`, which treats the dependency as afterok.
static void settle_corresponding(cluster_t *cluster, job_entry_t *job, const job_t *finished) {
    ptrdiff_t index = find_corresponding(job_record(job), finished->array.job_id);
    if (index < 0 || !job->array || job->phase != PHASE_WAITING || !job_is_finished(finished)) {
        return;
    }
    AUTO_INDEX_SET tasks = index_set_of(finished->array.tasks);
    job_entry_t *part = array_split(cluster, job, &tasks);
    if (part) {
        apply_verdict(job_record(part), index, job_phase(finished) == PHASE_SUCCEEDED ? VERDICT_MET : VERDICT_NEVER);
        job_announce(cluster, part, TOPIC_JOB_UPDATED);
    }
}

void dependencies_catch_up(cluster_t *cluster, job_entry_t *job) {
    AUTO_ARRAY int64_t *array_ids = NULL;
    EACH(dependency, job_record(job)->dependencies) {
        if (dependency->kind == DEPEND_AFTER_CORRESPONDING && job->array) {
            arrput(array_ids, dependency->job_id);
        }
    }
    EACH(id, array_ids) {
        const array_t *array = job_table_find_array(&cluster->jobs, *id);
        AUTO_ARRAY job_entry_t **queued = array ? array_records(array) : NULL;
        AUTO(free_records) job_t *retired = recall_retired(cluster, *id);
        EACH(other, queued) {
            settle_corresponding(cluster, job, job_record(*other));
        }
        EACH(other, retired) {
            settle_corresponding(cluster, job, other);
        }
    }
}

// Splitting a dependent adds watchers, so the list is fetched anew each time. Those that no longer wait are dropped.
static void tell_watchers(cluster_t *cluster, int64_t id, const job_entry_t *job) {
    job_table_t *table = &cluster->jobs;
    for (ptrdiff_t index = arrlen(hmget(table->watchers, id)) - 1; index >= 0; index--) {
        watcher_t *watchers = hmget(table->watchers, id);
        watcher_t watcher = watchers[index];
        if (watcher.task != ANY_TASK && job->task_count == 1 && watcher.task != job->first_task) {
            continue;
        }
        job_entry_t *dependent = job_table_find(table, watcher.dependent_id);
        if (!dependent || !job_record(dependent)->dependencies) {
            arrdelswap(watchers, index);
            continue;
        }
        settle_corresponding(cluster, dependent, job_record(job));
        job_table_touch(table, dependent);
    }
}

void dependencies_tell_of(cluster_t *cluster, const job_entry_t *job) {
    tell_watchers(cluster, job->id, job);
    if (job->array && job_record(job)->array.job_id != job->id) {
        tell_watchers(cluster, job_record(job)->array.job_id, job);
    }
}

void dependencies_forget(cluster_t *cluster, int64_t id) {
    watcher_t *watchers = hmget(cluster->jobs.watchers, id);
    arrfree(watchers);
    (void)hmdel(cluster->jobs.watchers, id);
}
