#include "controller/state/arrays.h"

#include "controller/state/dependencies.h"
#include "controller/state/lifecycle.h"

job_entry_t *array_split(cluster_t *cluster, job_entry_t *job, const index_set_t *wanted) {
    job_t *whole = job_record(job);
    AUTO_INDEX_SET kept = index_set_of(whole->array.tasks);
    AUTO_INDEX_SET taken = index_set_take(&kept, wanted);
    if (!taken.runs || !kept.runs) {
        return taken.runs ? job : NULL;
    }
    free(TAKE(whole->array.tasks));
    job_t record = job_copy(whole);
    record.id = 0;
    record.array.tasks = index_set_format(&taken);
    whole->array.tasks = index_set_format(&kept);
    job_announce(cluster, job, TOPIC_JOB_UPDATED);

    job_entry_t *part = job_table_add(&cluster->jobs, &record);
    dependencies_watch(cluster, part);
    return part;
}

job_entry_t *array_split_first(cluster_t *cluster, job_entry_t *job) {
    if (job->task_count == 1) {
        return job;
    }
    AUTO_INDEX_SET first = {0};
    arrput(first.runs, ((index_run_t){job->first_task, job->first_task, 1}));
    return array_split(cluster, job, &first);
}
