// The jobs in the queue, and the indexes over them. After a record changes, job_table_reindex brings them up to date.
#pragma once

#include <sys/queue.h>

#include "common/protocol/job_facts.h"
#include "common/protocol/step.h"
#include "common/record/fold.h"
#include "controller/state/charge.h"
#include "controller/state/tree.h"

typedef struct job_entry job_entry_t;
typedef struct job_table job_table_t;
typedef TAILQ_HEAD(job_list, job_entry) job_list_t;

// How many jobs are in each phase. Each task of an array counts.
typedef struct {
    int64_t in_phase[PHASE_COUNT];
} tally_t;

// The records of one array.
typedef struct {
    int64_t id;
    job_list_t waiting;
    job_list_t others;
    job_entry_t **ranges; // the records with more than one task
    struct {
        int64_t key;
        job_entry_t *value;
    } * singles; // the rest, by index
    tally_t tally;
    bool throttled; // some record has had a %N
} array_t;

// A job that waits on another.
typedef struct {
    int64_t dependent_id;
    int64_t task; // that it waits on, or ANY_TASK
} watcher_t;
enum { ANY_TASK = -1 };

struct job_entry {
    int64_t id;
    job_table_t *table;
    job_t *unfolded;  // see job_record
    folded_t *folded; // counts only while that is NULL
    step_t **steps;   // those of srun that run, oldest first

    // As last indexed
    int64_t task_count;
    int64_t first_task;
    array_t *array;     // NULL for a plain job
    uint64_t name_hash; // of its owner and its name
    amount_t *licenses; // those that it holds
    charge_t charge;
    phase_t phase;

    bool phase_is_news; // the jobs that depend on it have not been told
    bool has_unannounced_news;
    bool touched;
    int64_t alarm_ms;        // 0 for none
    struct ticket **tickets; // its places in the scheduler's queue
    int64_t leaves_ms;       // when the scheduler last took it to give back its nodes

    RB_ENTRY(job_entry) by_id, by_alarm, by_name;
    TAILQ_ENTRY(job_entry) in_array, in_touched;
};

enum {
    CHANGES_REMEMBERED = 1 << 14,
    NAME_TREES = 1 << 15, // in one tree of a million hashes, each step of the way would miss the cache
};

struct job_table {
    int64_t next_id;
    tally_t tally;
    RB_HEAD(jobs_by_id, job_entry) by_id;
    RB_HEAD(jobs_by_alarm, job_entry) by_alarm;
    RB_HEAD(jobs_by_name, job_entry) by_name[NAME_TREES]; // the unfinished
    job_list_t touched;
    struct {
        int64_t key;
        array_t *value;
    } * arrays;
    struct {
        int64_t key;      // the id of a job or array
        watcher_t *value; // some may have stopped waiting
    } * watchers;

    int64_t *unfolded_ids; // of the records that may be worth folding
    int64_t change_count;
    int64_t changed_ids[CHANGES_REMEMBERED]; // a ring
};

void job_table_init(job_table_t *table, int64_t next_id);
void job_table_clear(job_table_t *table);

// Takes what `record` holds. A record with no id gets the next one.
job_entry_t *job_table_add(job_table_t *table, job_t *record);
void job_table_remove(job_table_t *table, job_entry_t *job);
void job_table_reindex(job_table_t *table, job_entry_t *job);

// The record of a job that is not active is folded while nobody needs it, which takes a quarter of the memory. This
// unfolds it. The pointer is good until the scheduler next settles.
job_t *job_record(const job_entry_t *job);
// For passes over the whole queue: a copy that borrows from the record, for as long, unless the job is changed.
job_t job_glance(const job_entry_t *job);
// The same without copying what need not be: the record itself, or else `scratch`.
const job_t *job_peek(const job_entry_t *job, job_t *scratch);
// Starts to load what a look at it will need. It may be NULL.
void job_prefetch(const job_entry_t *job);
void job_fold(job_entry_t *job);
// Folds all that have been unfolded.
void job_table_fold(job_table_t *table);

// Whether it goes before its owner's other unfinished jobs of that name, for --dependency=singleton.
bool job_leads_namesakes(const job_entry_t *job);
// The one that goes just before it, or NULL.
job_entry_t *job_namesake_before(job_entry_t *job);

// The id of the job that was added, changed or removed when change_count was `count`; 0 if that is too long ago.
int64_t job_table_changed_id(const job_table_t *table, int64_t count);

// These return NULL if it is not in the queue.
job_entry_t *job_table_find(job_table_t *table, int64_t id);
array_t *job_table_find_array(job_table_t *table, int64_t id);
job_entry_t *array_find_task(array_t *array, int64_t task);

// A growing array of its records.
job_entry_t **array_records(const array_t *array);

job_entry_t *job_table_first(job_table_t *table);
// The first whose id is `id` or higher.
job_entry_t *job_table_from(job_table_t *table, int64_t id);
job_entry_t *job_table_next(job_entry_t *job);
#define EACH_JOB(job, table) for (job_entry_t *job = job_table_first(table); job; job = job_table_next(job))

int64_t tally_unfinished(const tally_t *tally);

// A touched job is looked at again before the core takes its next input.
void job_table_touch(job_table_t *table, job_entry_t *job);
void job_table_touch_all(job_table_t *table);
// NULL when none is left.
job_entry_t *job_table_take_touched(job_table_t *table);

// A job is touched when its alarm is due. 0 is no alarm.
void job_table_set_alarm(job_table_t *table, job_entry_t *job, int64_t alarm_ms);
void job_table_ring_alarms(job_table_t *table, int64_t now_ms);
int64_t job_table_next_alarm_ms(job_table_t *table);
