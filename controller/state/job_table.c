#include "controller/state/job_table.h"

#include <inttypes.h>

#include "common/notation/index_set.h"

static int compare_ids(const job_entry_t *a, const job_entry_t *b) {
    return COMPARE(a->record.id, b->record.id);
}

static int compare_alarms(const job_entry_t *a, const job_entry_t *b) {
    return a->alarm_ms != b->alarm_ms ? COMPARE(a->alarm_ms, b->alarm_ms) : compare_ids(a, b);
}

DEFINE_TREE(jobs_by_id, job_entry, by_id, compare_ids)
DEFINE_TREE(jobs_by_alarm, job_entry, by_alarm, compare_alarms)

void job_table_init(job_table_t *table, int64_t next_id) {
    *table = (job_table_t){.next_id = next_id};
    TAILQ_INIT(&table->touched);
}

void job_table_clear(job_table_t *table) {
    for (job_entry_t *job; (job = job_table_first(table));) {
        job_table_remove(table, job);
    }
    for (ptrdiff_t index = 0; index < hmlen(table->watchers); index++) {
        arrfree(table->watchers[index].value);
    }
    hmfree(table->watchers);
    hmfree(table->arrays);
    shfree(table->namesakes);
}

static job_list_t *array_list(const job_entry_t *job) {
    return job->phase == PHASE_WAITING ? &job->array->waiting : &job->array->others;
}

static void join_array(job_entry_t *job) {
    array_t *array = job->array;
    array->tally.in_phase[job->phase] += job->task_count;
    array->throttled |= job->record.array.throttle > 0;
    TAILQ_INSERT_TAIL(array_list(job), job, in_array);
    if (job->task_count > 1) {
        arrput(array->ranges, job);
    } else {
        hmput(array->singles, job->first_task, job);
    }
}

static void leave_array(job_entry_t *job) {
    array_t *array = job->array;
    array->tally.in_phase[job->phase] -= job->task_count;
    TAILQ_REMOVE(array_list(job), job, in_array);
    if (job->task_count == 1) {
        (void)hmdel(array->singles, job->first_task);
        return;
    }
    ptrdiff_t index = 0;
    while (array->ranges[index] != job) {
        index++;
    }
    arrdelswap(array->ranges, index);
}

static void join_namesakes(job_table_t *table, job_entry_t *job) {
    AUTO_FREE char *key = text_format("%" PRId64 "/%s", job->record.uid, text_or(job->record.request.name, ""));
    namesakes_t *namesakes = shget(table->namesakes, key);
    if (!namesakes) {
        namesakes = NEW(namesakes_t);
        namesakes->key = TAKE(key);
        TAILQ_INIT(&namesakes->waiting);
        shput(table->namesakes, namesakes->key, namesakes);
    }
    job->namesakes = namesakes;
    if (job->phase == PHASE_ACTIVE) {
        namesakes->active++;
        return;
    }
    job_entry_t *before = TAILQ_EMPTY(&namesakes->waiting) || compare_ids(job, TAILQ_FIRST(&namesakes->waiting)) < 0
                              ? NULL
                              : TAILQ_LAST(&namesakes->waiting, job_list);
    while (before && compare_ids(before, job) > 0) {
        before = TAILQ_PREV(before, job_list, in_namesakes);
    }
    if (before) {
        TAILQ_INSERT_AFTER(&namesakes->waiting, before, job, in_namesakes);
    } else {
        TAILQ_INSERT_HEAD(&namesakes->waiting, job, in_namesakes);
    }
}

// The first of those that remain may have been waiting for this.
static void leave_namesakes(job_table_t *table, job_entry_t *job) {
    namesakes_t *namesakes = TAKE(job->namesakes);
    if (job->phase == PHASE_ACTIVE) {
        namesakes->active--;
    } else {
        TAILQ_REMOVE(&namesakes->waiting, job, in_namesakes);
    }
    job_entry_t *first = TAILQ_FIRST(&namesakes->waiting);
    if (first && first->record.dependencies) {
        job_table_touch(table, first);
    } else if (!first && !namesakes->active) {
        (void)shdel(table->namesakes, namesakes->key);
        free(namesakes->key);
        free(namesakes);
    }
}

static void index_job(job_table_t *table, job_entry_t *job) {
    AUTO_INDEX_SET tasks = index_set_of(job->record.array.tasks);
    job->phase = job_phase(&job->record);
    job->task_count = job->array ? index_set_count(&tasks) : 1;
    job->first_task = job_first_task(&job->record);
    table->tally.in_phase[job->phase] += job->task_count;
    if (job->array) {
        join_array(job);
    }
    if (job->phase <= PHASE_ACTIVE) {
        join_namesakes(table, job);
    }
}

static void unindex_job(job_table_t *table, job_entry_t *job) {
    table->tally.in_phase[job->phase] -= job->task_count;
    if (job->array) {
        leave_array(job);
    }
    if (job->namesakes) {
        leave_namesakes(table, job);
    }
}

void job_table_reindex(job_table_t *table, job_entry_t *job) {
    phase_t before = job->phase;
    unindex_job(table, job);
    index_job(table, job);
    job->phase_is_news |= job->phase != before;
    job_table_touch(table, job);
}

job_entry_t *job_table_add(job_table_t *table, job_t *record) {
    job_entry_t *job = NEW(job_entry_t);
    job->record = TAKE(*record);
    job->record.id = job->record.id ? job->record.id : table->next_id++;
    int64_t array_id = job->record.array.job_id;
    job->array = array_id ? job_table_find_array(table, array_id) : NULL;
    if (array_id && !job->array) {
        job->array = NEW(array_t);
        TAILQ_INIT(&job->array->waiting);
        TAILQ_INIT(&job->array->others);
        hmput(table->arrays, array_id, job->array);
    }
    RB_INSERT(jobs_by_id, &table->by_id, job);
    index_job(table, job);
    job_table_touch(table, job);
    return job;
}

void job_table_remove(job_table_t *table, job_entry_t *job) {
    unindex_job(table, job);
    job_table_set_alarm(table, job, 0);
    if (job->touched) {
        TAILQ_REMOVE(&table->touched, job, in_touched);
    }
    RB_REMOVE(jobs_by_id, &table->by_id, job);
    array_t *array = job->array;
    if (array && TAILQ_EMPTY(&array->waiting) && TAILQ_EMPTY(&array->others)) {
        (void)hmdel(table->arrays, job->record.array.job_id);
        arrfree(array->ranges);
        hmfree(array->singles);
        free(array);
    }
    amounts_free(&job->licenses);
    EACH(step, job->steps) {
        step_clear(*step);
        free(*step);
    }
    arrfree(job->steps);
    charge_clear(&job->charge);
    job_clear(&job->record);
    free(job);
}

job_entry_t *job_table_find(job_table_t *table, int64_t id) {
    job_entry_t *job = RB_ROOT(&table->by_id);
    while (job && job->record.id != id) {
        job = id < job->record.id ? RB_LEFT(job, by_id) : RB_RIGHT(job, by_id);
    }
    return job;
}

array_t *job_table_find_array(job_table_t *table, int64_t id) {
    return hmget(table->arrays, id);
}

job_entry_t *array_find_task(array_t *array, int64_t task) {
    job_entry_t *single = hmget(array->singles, task);
    if (single) {
        return single;
    }
    EACH(range, array->ranges) {
        AUTO_INDEX_SET tasks = index_set_of((*range)->record.array.tasks);
        if (index_set_contains(&tasks, task)) {
            return *range;
        }
    }
    return NULL;
}

job_entry_t **array_records(const array_t *array) {
    job_entry_t **records = NULL;
    job_entry_t *job = NULL;
    TAILQ_FOREACH(job, &array->waiting, in_array) {
        arrput(records, job);
    }
    TAILQ_FOREACH(job, &array->others, in_array) {
        arrput(records, job);
    }
    return records;
}

job_entry_t *job_table_first(job_table_t *table) {
    return RB_MIN(jobs_by_id, &table->by_id);
}

job_entry_t *job_table_next(job_entry_t *job) {
    return RB_NEXT(jobs_by_id, NULL, job);
}

int64_t tally_unfinished(const tally_t *tally) {
    return tally->in_phase[PHASE_WAITING] + tally->in_phase[PHASE_ACTIVE];
}

void job_table_touch(job_table_t *table, job_entry_t *job) {
    if (!job->touched) {
        job->touched = true;
        TAILQ_INSERT_TAIL(&table->touched, job, in_touched);
    }
}

void job_table_touch_all(job_table_t *table) {
    EACH_JOB(job, table) {
        job_table_touch(table, job);
    }
}

job_entry_t *job_table_take_touched(job_table_t *table) {
    job_entry_t *job = TAILQ_FIRST(&table->touched);
    if (job) {
        TAILQ_REMOVE(&table->touched, job, in_touched);
        job->touched = false;
    }
    return job;
}

void job_table_set_alarm(job_table_t *table, job_entry_t *job, int64_t alarm_ms) {
    if (job->alarm_ms) {
        RB_REMOVE(jobs_by_alarm, &table->by_alarm, job);
    }
    job->alarm_ms = alarm_ms;
    if (alarm_ms) {
        RB_INSERT(jobs_by_alarm, &table->by_alarm, job);
    }
}

void job_table_ring_alarms(job_table_t *table, int64_t now_ms) {
    for (job_entry_t *job; (job = RB_MIN(jobs_by_alarm, &table->by_alarm)) && job->alarm_ms <= now_ms;) {
        job_table_set_alarm(table, job, 0);
        job_table_touch(table, job);
    }
}

int64_t job_table_next_alarm_ms(job_table_t *table) {
    const job_entry_t *job = RB_MIN(jobs_by_alarm, &table->by_alarm);
    return job ? job->alarm_ms : 0;
}
