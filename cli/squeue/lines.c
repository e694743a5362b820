#include "cli/squeue/lines.h"

#include <inttypes.h>

#include "cli/show/job.h"
#include "common/notation/index_set.h"

void queue_replies_clear(queue_t *queue) {
    galley_destroy(&queue->galley);
    arrfree(queue->array_lines);
    job_listing_clear(&queue->jobs);
    cluster_info_clear(&queue->cluster);
    partition_listing_clear(&queue->partitions);
}

void queue_lines_add_needs(char ***paths) {
    column_add_needs(paths,
                     "job.id job.array.job_id job.array.tasks job.array.count job.hold job.restarts state partition "
                     "job.request.name");
}

int64_t queue_family_id(const job_row_t *row) {
    return row->job.array.job_id ? row->job.array.job_id : row->job.id;
}

// An array of one task is shown as a range too, 7_[3], until it starts or the task is asked for.
static bool is_shown_as_range(const queue_t *queue, const job_row_t *row) {
    const job_t *job = &row->job;
    bool is_untouched = job->array.count == 1 && row->state == JOB_PENDING && !job->restarts;
    return show_is_task_range(&job->array) || (is_untouched && !queue->query->names_tasks);
}

typedef struct {
    job_row_t *range;
    char **tasks;
    char **reasons;
} fold_t;

static void fold_add(fold_t *fold, const job_row_t *row) {
    arrput(fold->tasks, text_copy(row->job.array.tasks));
    if (!text_is_empty(row->reason) && !texts_contain(fold->reasons, row->reason)) {
        arrput(fold->reasons, text_copy(row->reason));
    }
}

static void fold_finish(fold_t *fold) {
    if (arrlen(fold->tasks) > 1) {
        AUTO_FREE char *pieces = texts_join(fold->tasks, ",");
        AUTO_INDEX_SET tasks = {0};
        AUTO_FREE char *error = NULL;
        bool parsed = index_set_parse(pieces, &tasks, NULL, &error);
        free(fold->range->job.array.tasks);
        fold->range->job.array.tasks = parsed ? index_set_format(&tasks) : TAKE(pieces);
        free(fold->range->reason);
        fold->range->reason = texts_join(fold->reasons, ",");
    }
    texts_free(&fold->tasks);
    texts_free(&fold->reasons);
}

static bool may_fold(const job_row_t *range, const job_row_t *row) {
    return text_equal(range->partition, row->partition) && text_equal(range->job.request.name, row->job.request.name);
}

// Tasks that were held, changed or requeued singly rejoin their array's waiting range, and leave `rows`.
static void fold_waiting_tasks(const queue_t *queue, job_row_t ***rows) {
    struct {
        int64_t key;
        fold_t value;
    } *folds = NULL;
    size_t kept = 0;
    EACH(candidate, *rows) {
        job_row_t *row = *candidate;
        int64_t array_id = row->state == JOB_PENDING ? row->job.array.job_id : 0;
        ptrdiff_t found = array_id ? hmgeti(folds, array_id) : -1;
        if (found >= 0 && may_fold(folds[found].value.range, row)) {
            fold_add(&folds[found].value, row);
            continue;
        }
        if (array_id && found < 0 && is_shown_as_range(queue, row)) {
            fold_t fold = {.range = row};
            fold_add(&fold, row);
            hmput(folds, array_id, fold);
        }
        (*rows)[kept++] = row;
    }
    arrsetlen(*rows, kept);
    for (ptrdiff_t index = 0; index < hmlen(folds); index++) {
        fold_finish(&folds[index].value);
    }
    hmfree(folds);
}

// Oldest first, and an array's tasks together; but Slurm puts held jobs last, newest first.
static tiebreak_t tiebreak_of(const job_row_t *row) {
    bool is_held = row->state == JOB_PENDING && row->job.hold != HOLD_NONE;
    return (tiebreak_t){
        {is_held, is_held ? ~queue_family_id(row) : queue_family_id(row), show_first_task(&row->job.array)}};
}

static void add_task_lines(queue_line_t **lines, queue_line_t line) {
    const array_part_t *array = &line.row->job.array;
    if (!is_shown_as_range(line.queue, line.row)) {
        line.task = array->job_id ? show_first_task(array) : NO_TASK;
        arrput(*lines, line);
    } else if (!line.queue->options->unfold_arrays) {
        arrput(*lines, line);
    } else {
        AUTO_INDEX_SET tasks = index_set_of(array->tasks);
        EACH(run, tasks.runs) {
            for (line.task = run->first; line.task <= run->last; line.task += run->step) {
                arrput(*lines, line);
            }
        }
    }
}

static void add_partition_lines(queue_line_t **lines, queue_line_t line) {
    char *const *wanted = line.queue->query->jobs.filter.partitions;
    AUTO_TEXTS char **names = text_split(line.row->partition, ",");
    size_t count_before = arrlenu(*lines);
    EACH(listed, line.queue->partitions.rows) {
        const char *name = listed->partition.name;
        if (texts_contain(names, name) && (!wanted || texts_contain(wanted, name))) {
            add_task_lines(lines, (queue_line_t){line.queue, line.row, &listed->partition, NO_TASK});
        }
    }
    if (arrlenu(*lines) == count_before) { // its partition has gone
        add_task_lines(lines, line);
    }
}

static void add_lines(queue_line_t **lines, const queue_t *queue, const job_row_t *row) {
    (queue->options->by_partition ? add_partition_lines : add_task_lines)(lines,
                                                                          (queue_line_t){queue, row, NULL, NO_TASK});
}

void queue_take_page(queue_t *queue) {
    job_row_t *rows = queue->jobs.rows;
    AUTO_ARRAY queue_line_t *lines = NULL;
    for (ptrdiff_t index = queue->kept_count; index < arrlen(rows); index++) {
        if (rows[index].job.array.job_id) {
            rows[queue->kept_count++] = rows[index];
            continue;
        }
        add_lines(&lines, queue, &rows[index]);
        EACH(line, lines) {
            galley_add_text_of(queue->galley, line, tiebreak_of(line->row));
        }
        arrfree(lines);
        job_row_clear(&rows[index]);
    }
    arrsetlen(queue->jobs.rows, (size_t)queue->kept_count);
}

void queue_finish(queue_t *queue) {
    queue_take_page(queue);
    AUTO_ARRAY job_row_t **rows = NULL;
    EACH(row, queue->jobs.rows) {
        arrput(rows, row);
    }
    if (rows && !queue->options->unfold_arrays && !queue->options->keep_records_apart) {
        fold_waiting_tasks(queue, &rows);
    }
    EACH(row, rows) {
        add_lines(&queue->array_lines, queue, *row);
    }
    EACH(line, queue->array_lines) {
        galley_add(queue->galley, line, tiebreak_of(line->row));
    }
}
