#include "cli/web/model/mirror.h"

#include "cli/show/job.h"
#include "common/limits.h"
#include "common/notation/index_set.h"

const mirrored_job_t *mirror_find(const mirror_t *mirror, int64_t id) {
    mirror_slot_t *jobs = mirror->jobs; // a look-up assigns to its map, and would make an empty one
    return jobs ? hmget(jobs, id) : NULL;
}

const char *mirrored_partition(const mirrored_job_t *job) {
    return text_or(job->record.partition, text_or(job->record.request.partition, ""));
}

static void count(mirror_t *mirror, const mirrored_job_t *job, int64_t times) {
    resources_add(&mirror->held, resources_held(&job->record), times);
    mirror->running += job->state == JOB_RUNNING ? times : 0;
    mirror->pending += job->state == JOB_PENDING ? times * job->task_count : 0;
}

static void free_job(mirrored_job_t *job) {
    job_clear(&job->record);
    free(job->label);
    free(job);
}

static void forget(mirror_t *mirror, int64_t id) {
    mirrored_job_t *job = hmget(mirror->jobs, id);
    if (job) {
        count(mirror, job, -1);
        free_job(job);
        (void)hmdel(mirror->jobs, id);
    }
}

static bool has_finished(const mirror_t *mirror, int64_t id) {
    const mirrored_job_t *job = mirror_find(mirror, id);
    return job && job_is_finished(&job->record);
}

static void note_finished(mirror_t *mirror, int64_t id) {
    if (arrlen(mirror->finished_ids) < MAX_WEB_FINISHED_JOBS) {
        arrput(mirror->finished_ids, id);
        return;
    }
    int64_t *oldest = &mirror->finished_ids[mirror->oldest_finished];
    if (has_finished(mirror, *oldest)) { // else it has been requeued since
        forget(mirror, *oldest);
    }
    *oldest = id;
    mirror->oldest_finished = (mirror->oldest_finished + 1) % MAX_WEB_FINISHED_JOBS;
}

static int64_t task_count_of(const array_part_t *array) {
    if (!show_is_task_range(array)) {
        return 1;
    }
    AUTO_INDEX_SET tasks = index_set_of(array->tasks);
    return index_set_count(&tasks);
}

void mirror_put(mirror_t *mirror, job_t *record) {
    int64_t id = record->id;
    if (job_is_finished(record) && !has_finished(mirror, id)) {
        note_finished(mirror, id);
    }
    forget(mirror, id);
    mirrored_job_t *job = NEW(mirrored_job_t);
    job->state = job_shown_state(record);
    job->task_count = task_count_of(&record->array);
    job->label = show_job_id(id, &record->array);
    job->record = TAKE(*record);
    hmput(mirror->jobs, id, job);
    count(mirror, job, 1);
}

void mirror_clear(mirror_t *mirror) {
    EACH_MIRRORED(slot, mirror) {
        free_job(slot->value);
    }
    hmfree(mirror->jobs);
    arrfree(mirror->finished_ids);
    *mirror = (mirror_t){0};
}
