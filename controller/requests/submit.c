// job.submit
#include <inttypes.h>
#include <string.h>

#include "common/limits.h"
#include "common/notation/index_set.h"
#include "controller/requests/admission.h"
#include "controller/requests/allocations.h"
#include "controller/sched/forecast.h"
#include "controller/state/dependencies.h"
#include "controller/state/leases.h"
#include "controller/state/lifecycle.h"

static bool check_script(const submission_t *submission, problem_t *problem) {
    bytes_t script = submission->script;
    if (submission->interactive) {
        return (!script.size && text_is_empty(submission->array)) || refuse(problem, PROBLEM_BATCH_ONLY);
    }
    if (script.size > MAX_SCRIPT_BYTES) {
        return refuse_with_detail(problem, PROBLEM_TOO_LONG, "the script is larger than %d bytes", MAX_SCRIPT_BYTES);
    }
    return text_starts_with(script.data, "#!") ||
           refuse_with_detail(problem, PROBLEM_INVALID_SCRIPT, "the script must start with #!");
}

static bool check_privileges(const call_t *call, const job_request_t *request) {
    const cluster_t *cluster = call->cluster;
    if (cluster->world.owner_uid != 0 && call->sender->uid != cluster->world.owner_uid) {
        return refuse_with_detail(call->problem, PROBLEM_WRONG_USER,
                                  "this cluster was started by uid %" PRId64 ", and runs only that user's jobs",
                                  cluster->world.owner_uid);
    }
    if (request->nice < 0 && !call_is_by_admin(call)) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_NICE,
                                "only an administrator may raise a job's priority");
    }
    return call_is_by_admin(call) || !request->priority ||
           refuse_with_hint(call->problem, PROBLEM_DENIED, "only an administrator may raise a job's priority");
}

// INDICES[%THROTTLE]
static bool parse_array(const call_t *call, const char *text, array_part_t *array) {
    if (text_is_empty(text)) {
        return true;
    }
    const char *percent = strchrnul(text, '%');
    AUTO_FREE char *indices = text_copy_part(text, percent - text);
    AUTO_FREE char *throttle = *percent ? text_copy_part(percent + 1, strcspn(percent + 1, "]")) : NULL;
    AUTO_FREE char *error = NULL;
    AUTO_INDEX_SET tasks = {0};
    bool too_large = false;
    bool bracket_is_open = *indices == '[' && !strchr(indices, ']') && *percent;
    bool parsed = index_set_parse(indices + bracket_is_open, &tasks, &too_large, &error);
    int64_t size = MIN(call->cluster->conf.settings.max_array_size, MAX_INDEX + 1);
    if (too_large || (parsed && arrlast(tasks.runs).last >= size)) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_ARRAY,
                                  "indices must stay below MaxArraySize, which is %" PRId64, size);
    }
    if (!parsed || (throttle && !text_to_integer(throttle, 0, INT32_MAX, &array->throttle))) {
        return refuse_with_hint(call->problem, PROBLEM_INVALID_ARRAY, "%s",
                                error ? error : "a number must follow the %");
    }
    array->job_id = call->cluster->jobs.next_id;
    array->tasks = index_set_format(&tasks);
    array->count = index_set_count(&tasks);
    array->min = tasks.runs[0].first;
    array->max = arrlast(tasks.runs).last;
    array->step = arrlen(tasks.runs) == 1 ? tasks.runs[0].step : 1;
    return true;
}

static bool is_within_users_part(job_table_t *jobs, const job_t *newcomer, int64_t part) {
    int64_t count = MAX(1, newcomer->array.count);
    for (job_entry_t *job = job_table_first(jobs); job && count <= part; job = job_table_next(job)) {
        count += job_record(job)->uid == newcomer->uid && job->phase <= PHASE_ACTIVE ? job->task_count : 0;
    }
    return count <= part;
}

// One user's arrays can fill the queue, and that must not shut the others out.
static bool check_queue_length(const call_t *call, const job_t *job) {
    int64_t most = call->cluster->conf.settings.max_job_count;
    return tally_unfinished(&call->cluster->jobs.tally) + MAX(1, job->array.count) <= most ||
           is_within_users_part(&call->cluster->jobs, job, most * FULL_QUEUE_USER_PERCENT / 100) ||
           refuse_with_detail(call->problem, PROBLEM_TOO_MANY_JOBS,
                              "the queue would pass MaxJobCount, which is %" PRId64, most);
}

static job_t new_job(const call_t *call, const submission_t *submission) {
    const cluster_t *cluster = call->cluster;
    const identity_t *owner = cluster->world.identify(cluster->world.context, call->sender->uid, call->sender->gid);
    job_t job = {
        .uid = call->sender->uid,
        .gid = call->sender->gid,
        .user = text_copy(owner->user),
        .group = text_copy(owner->group),
        .request = job_request_copy(&submission->request),
        .hold = submission->hold ? HOLD_USER : HOLD_NONE,
        .submit_time_ms = cluster->now_ms,
    };
    if (submission->interactive) {
        job.interactive = true;
        job.request.requeue = PREFER_NO;
        job.lease = submission->lease.held ? lease_of_sender(call->sender, submission->lease.start_ticks) : job.lease;
    } else if (job.request.requeue == PREFER_DEFAULT) {
        job.request.requeue = cluster->conf.settings.job_requeue ? PREFER_YES : PREFER_NO;
    }
    return job;
}

static bool answer_test(call_t *call, const job_t *job, submit_reply_t *reply) {
    AUTO(forecast_clear) forecast_t forecast = {0};
    if (!forecast_start(call->scheduler, job, &forecast)) {
        return refuse_with_hint(
            call->problem, PROBLEM_NODES_UNAVAILABLE,
            "the job would wait for nodes to return, or for its partition's state or limits to change");
    }
    EACH(portion, forecast.slot.portions) {
        reply->cpu_count += portion->load.cpus;
    }
    reply->job_id = call->cluster->jobs.next_id;
    reply->start_time_ms = forecast.slot.span.from_ms;
    reply->node_list = portions_node_list(forecast.slot.portions);
    reply->partition = text_copy(forecast.partition->name);
    return true;
}

bool handle_job_submit(call_t *call, const submission_t *request, submit_reply_t *reply) {
    cluster_t *cluster = call->cluster;
    problem_t *problem = call->problem;
    AUTO_RECORD(job) record = new_job(call, request);
    if (!check_script(request, problem) || !admit_values(call, &record.request, problem) ||
        !check_privileges(call, &record.request) || !parse_array(call, request->array, &record.array) ||
        !admit_to_partitions(call, &record, problem) || !check_queue_length(call, &record) ||
        !dependencies_resolve(cluster, &record, problem)) {
        if (request->test_only && problem->code == PROBLEM_NEVER_FITS && problem->detail) {
            problem->hint = TAKE(problem->detail); // Slurm prints no second line for a test
        }
        return false;
    }
    reply->task_count = MAX(1, record.array.count);
    if (request->test_only) {
        return answer_test(call, &record, reply);
    }
    reply->sequence = cluster->world.last_sequence(cluster->world.context);
    job_entry_t *job = job_table_add(&cluster->jobs, &record);
    reply->job_id = job->id;
    cluster->world.save_contents(cluster->world.context, job->id, request->script, &request->context);
    dependencies_watch(cluster, job);
    leases_watch(cluster, job->id, NO_STEP);
    job_announce(cluster, job, TOPIC_JOB_SUBMITTED);
    dependencies_catch_up(cluster, job);
    return true;
}
