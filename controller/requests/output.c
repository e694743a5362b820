// job.output, for `jitney logs`
#include <inttypes.h>
#include <string.h>

#include "common/notation/index_set.h"
#include "controller/requests/referral.h"
#include "controller/state/file_pattern.h"
#include "controller/state/orders.h"

enum { NO_TASK = -1 };

static bool parse_name(const char *name, int64_t *id, int64_t *task) {
    const char *underscore = strchrnul(name, '_');
    AUTO_FREE char *number = text_copy_part(name, underscore - name);
    *task = NO_TASK;
    return text_to_integer(number, 1, INT64_MAX, id) &&
           (!*underscore || text_to_integer(underscore + 1, 0, MAX_INDEX, task));
}

static bool is_named(const job_t *job, int64_t id, int64_t task) {
    if (task == NO_TASK) {
        return job->id == id;
    }
    AUTO_INDEX_SET tasks = index_set_of(job->array.tasks);
    return job->array.job_id == id && index_set_contains(&tasks, task);
}

// From the queue, or else from the history.
static bool find_job(cluster_t *cluster, const char *name, job_t *job) {
    int64_t id = 0;
    int64_t task = 0;
    if (!parse_name(name, &id, &task)) {
        return false;
    }
    array_t *array = task == NO_TASK ? NULL : job_table_find_array(&cluster->jobs, id);
    const job_entry_t *queued = array ? array_find_task(array, task) : job_table_find(&cluster->jobs, id);
    if (queued && is_named(job_record(queued), id, task)) {
        *job = job_copy(job_record(queued));
        return true;
    }
    AUTO_ARRAY job_t *recalled = cluster->world.recall_jobs(cluster->world.context, id);
    EACH(record, recalled) {
        if (!job->id && is_named(record, id, task)) {
            *job = TAKE(*record);
        }
        job_clear(record);
    }
    return job->id;
}

static bool check_job(call_t *call, const output_query_t *request, const job_t *job) {
    problem_t *problem = call->problem;
    if (!call_may_manage(call, job)) {
        return refuse_with_detail(problem, PROBLEM_DENIED, "a job's output is shown to its owner and administrators");
    }
    if (job->array.count > 1 && job->array.job_id == job->id && !strchr(request->job, '_')) {
        return refuse_with_detail(problem, PROBLEM_INVALID_JOB, "that is an array: name one task, such as %s_%" PRId64,
                                  request->job, job->array.min);
    }
    if (job->state == JOB_PENDING) {
        return refuse_with_detail(problem, PROBLEM_JOB_PENDING, "job %s has not started", request->job);
    }
    return job->shares || refuse_with_detail(problem, PROBLEM_JOB_NOT_RUNNING, "job %s never ran", request->job);
}

const node_entry_t *refer_job_output(call_t *call, const output_query_t *request, referral_t *referral) {
    AUTO_RECORD(job) job = {0};
    if (!find_job(call->cluster, text_or(request->job, ""), &job)) {
        problem_set(call->problem, PROBLEM_INVALID_JOB, text_format("there is no job %.40s", text_or(request->job, "")),
                    NULL);
        return NULL;
    }
    if (!check_job(call, request, &job)) {
        return NULL;
    }
    bool reads_on = request->place.attempt == job.restarts || job_appends_output(call->cluster, &job);
    AUTO_RECORD(output_errand)
    errand = {
        .path = request->errors ? job_error_path(&job) : job_output_path(&job),
        .place = {job.restarts, reads_on ? MAX(0, request->place.offset) : 0},
        .wait = request->wait,
        .finished = job_is_finished(&job),
    };
    const node_entry_t *node = node_table_find(&call->cluster->nodes, job.shares[0].node);
    if (!node || !node_is_responding(node)) {
        problem_set(call->problem, PROBLEM_NODES_UNAVAILABLE,
                    text_format("the output is in %s on %s, which does not respond", errand.path, job.shares[0].node),
                    NULL);
        return NULL;
    }
    referral->uid = job.uid;
    referral->gid = job.gid;
    referral->question = record_pack(output_errand_type(), &errand);
    return node;
}
