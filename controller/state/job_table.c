#include "controller/state/job_table.h"

#include <inttypes.h>
#include <sodium/crypto_shorthash.h>
#include <string.h>

#include "common/notation/index_set.h"

static int compare_ids(const job_entry_t *a, const job_entry_t *b) {
    return COMPARE(a->id, b->id);
}

static int compare_alarms(const job_entry_t *a, const job_entry_t *b) {
    return a->alarm_ms != b->alarm_ms ? COMPARE(a->alarm_ms, b->alarm_ms) : compare_ids(a, b);
}

// Tasks that were split off an array keep its age, whatever their own id.
static int compare_ages(const job_entry_t *a, const job_entry_t *b) {
    int order = COMPARE(a->array ? a->array->id : a->id, b->array ? b->array->id : b->id);
    return order ? order : compare_ids(a, b);
}

// Among namesakes, those that are active go first.
static int compare_names(const job_entry_t *a, const job_entry_t *b) {
    if (a->name_hash != b->name_hash) {
        return COMPARE(a->name_hash, b->name_hash);
    }
    return a->phase != b->phase ? COMPARE(b->phase, a->phase) : compare_ages(a, b);
}

DEFINE_TREE(jobs_by_id, job_entry, by_id, compare_ids)
DEFINE_TREE(jobs_by_alarm, job_entry, by_alarm, compare_alarms)
DEFINE_TREE(jobs_by_name, job_entry, by_name, compare_names)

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
    arrfree(table->unfolded_ids);
}

static job_list_t *array_list(const job_entry_t *job) {
    return job->phase == PHASE_WAITING ? &job->array->waiting : &job->array->others;
}

static void join_array(job_entry_t *job) {
    array_t *array = job->array;
    array->tally.in_phase[job->phase] += job->task_count;
    array->throttled |= job_record(job)->array.throttle > 0;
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

// Should two names ever have one hash, a singleton would wait longer than it had to.
static uint64_t hash_name(const job_t *record) {
    const char *name = text_or(record->request.name, "");
    unsigned char key[crypto_shorthash_KEYBYTES] = {0};
    memcpy(key, &record->uid, sizeof record->uid);
    uint64_t hash = 0;
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)name, strlen(name), key);
    return hash;
}

static struct jobs_by_name *name_tree_of(const job_entry_t *job) {
    return &job->table->by_name[job->name_hash % NAME_TREES];
}

static job_entry_t *first_namesake(const job_entry_t *job) {
    job_entry_t least = {.name_hash = job->name_hash, .phase = PHASE_ACTIVE};
    job_entry_t *first = RB_NFIND(jobs_by_name, name_tree_of(job), &least);
    return first && first->name_hash == job->name_hash ? first : NULL;
}

bool job_leads_namesakes(const job_entry_t *job) {
    return first_namesake(job) == job;
}

job_entry_t *job_namesake_before(job_entry_t *job) {
    job_entry_t *before = job->phase <= PHASE_ACTIVE ? RB_PREV(jobs_by_name, NULL, job) : NULL;
    return before && before->name_hash == job->name_hash ? before : NULL;
}

// The first of those that remain may have been waiting for this.
static void leave_namesakes(job_table_t *table, job_entry_t *job) {
    RB_REMOVE(jobs_by_name, name_tree_of(job), job);
    job_entry_t *first = first_namesake(job);
    if (first && first->phase == PHASE_WAITING && job_glance(first).dependencies) {
        job_table_touch(table, first);
    }
}

static void note_change(job_table_t *table, const job_entry_t *job) {
    table->changed_ids[table->change_count++ % CHANGES_REMEMBERED] = job->id;
}

int64_t job_table_changed_id(const job_table_t *table, int64_t count) {
    return table->change_count - count <= CHANGES_REMEMBERED ? table->changed_ids[count % CHANGES_REMEMBERED] : 0;
}

static void index_job(job_table_t *table, job_entry_t *job) {
    const job_t *record = job_record(job);
    AUTO_INDEX_SET tasks = index_set_of(record->array.tasks);
    job->phase = job_phase(record);
    job->task_count = job->array ? index_set_count(&tasks) : 1;
    job->first_task = job_first_task(record);
    table->tally.in_phase[job->phase] += job->task_count;
    if (job->array) {
        join_array(job);
    }
    if (job->phase <= PHASE_ACTIVE) {
        job->name_hash = hash_name(record);
        RB_INSERT(jobs_by_name, name_tree_of(job), job);
    }
    note_change(table, job);
    arrput(table->unfolded_ids, job->id);
}

static void unindex_job(job_table_t *table, job_entry_t *job) {
    table->tally.in_phase[job->phase] -= job->task_count;
    if (job->array) {
        leave_array(job);
    }
    if (job->phase <= PHASE_ACTIVE) {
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
    record->id = record->id ? record->id : table->next_id++;
    *job = (job_entry_t){.id = record->id, .table = table, .unfolded = NEW(job_t)};
    *job->unfolded = TAKE(*record);
    int64_t array_id = job_record(job)->array.job_id;
    job->array = array_id ? job_table_find_array(table, array_id) : NULL;
    if (array_id && !job->array) {
        job->array = NEW(array_t);
        job->array->id = array_id;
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
    note_change(table, job);
    job_table_set_alarm(table, job, 0);
    if (job->touched) {
        TAILQ_REMOVE(&table->touched, job, in_touched);
    }
    RB_REMOVE(jobs_by_id, &table->by_id, job);
    array_t *array = job->array;
    if (array && TAILQ_EMPTY(&array->waiting) && TAILQ_EMPTY(&array->others)) {
        (void)hmdel(table->arrays, array->id);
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
    job_clear(job_record(job));
    free(job->unfolded);
    free(job->folded);
    free(job);
}

job_t *job_record(const job_entry_t *job) {
    if (!job->unfolded) {
        job_entry_t *entry = (job_entry_t *)job; // what it stands for does not change
        entry->unfolded = NEW(job_t);
        record_unfold(entry->folded, entry->unfolded);
        arrput(job->table->unfolded_ids, job->id);
    }
    return job->unfolded;
}

const job_t *job_peek(const job_entry_t *job, job_t *scratch) {
    if (job->unfolded) {
        return job->unfolded;
    }
    memset(scratch, 0, sizeof *scratch);
    record_glance(job->folded, scratch);
    return scratch;
}

void job_prefetch(const job_entry_t *job) {
    enum { CACHE_LINE_BYTES = 64, LINES_OF_A_RECORD = 4 };
    for (size_t line = 0; job && job->folded && line < LINES_OF_A_RECORD; line++) {
        __builtin_prefetch((const char *)job->folded + line * CACHE_LINE_BYTES);
    }
    if (job) {
        __builtin_prefetch(job->tickets);
        __builtin_prefetch(RB_RIGHT(job, by_id));
    }
}

job_t job_glance(const job_entry_t *job) {
    job_t scratch;
    return *job_peek(job, &scratch);
}

void job_fold(job_entry_t *job) {
    if (job->unfolded && job->phase != PHASE_ACTIVE) {
        AUTO_FREE job_t *record = TAKE(job->unfolded);
        free(job->folded);
        job->folded = record_fold(job_type(), record);
    }
}

void job_table_fold(job_table_t *table) {
    EACH(id, table->unfolded_ids) {
        job_entry_t *job = job_table_find(table, *id);
        if (job) {
            job_fold(job);
        }
    }
    arrfree(table->unfolded_ids);
}

job_entry_t *job_table_find(job_table_t *table, int64_t id) {
    job_entry_t *job = RB_ROOT(&table->by_id);
    while (job && job->id != id) {
        job = id < job->id ? RB_LEFT(job, by_id) : RB_RIGHT(job, by_id);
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
        AUTO_INDEX_SET tasks = index_set_of(job_record(*range)->array.tasks);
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

job_entry_t *job_table_from(job_table_t *table, int64_t id) {
    return RB_NFIND(jobs_by_id, &table->by_id, &(job_entry_t){.id = id});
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
