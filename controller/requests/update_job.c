// job.update. The change is made to a copy, which must pass the same tests as a new job.
#include <string.h>

#include "common/limits.h"
#include "controller/requests/admission.h"
#include "controller/requests/hold.h"
#include "controller/requests/selection.h"
#include "controller/state/dependencies.h"
#include "controller/state/lifecycle.h"

// Fields that are not listed can be changed only while the job waits.
static const char *const changeable_after_start[] = {
    "name",    "comment", "wckey",          "mail_types",    "mail_user", "time_limit_minutes",
    "requeue", "nice",    "array_throttle", "admin_comment", "priority",  "no_kill",
};
static const char *const never_changeable[] = {"command", "arguments", "submit_host", "submit_session"};
// Changing these needs no new look at where the job could run, so it works even if its partition has closed or gone.
static const char *const without_bearing[] = {
    "name", "comment",  "wckey",          "mail_types",    "mail_user",  "requeue",
    "nice", "priority", "array_throttle", "admin_comment", "dependency", "begin_time_ms",
};

#define is_listed(list, name) is_among(list, COUNT_OF(list), name)

static bool is_among(const char *const *names, size_t count, const char *name) {
    for (size_t index = 0; index < count; index++) {
        if (text_equal(names[index], name)) {
            return true;
        }
    }
    return false;
}

static bool sets(const job_update_t *update, const char *field) {
    return texts_contain(update->fields, field);
}

// Memory is asked for in one way at a time, so naming one way drops the others.
static void assign_fields(job_request_t *request, const job_update_t *update) {
    if (sets(update, "memory_mb") || sets(update, "memory_per_cpu_mb") || sets(update, "memory_per_gpu_mb") ||
        sets(update, "all_memory")) {
        request->memory_mb = request->memory_per_cpu_mb = request->memory_per_gpu_mb = request->all_memory = 0;
    }
    EACH(name, update->fields) {
        const field_t *field = record_find_field(job_request_type(), *name, strlen(*name));
        if (field) {
            field_assign(field, request, &update->values);
        }
    }
}

static bool change_cpu_count(job_request_t *request, const job_update_t *update, problem_t *problem) {
    if (!sets(update, "cpu_count")) {
        return true;
    }
    int64_t tasks = MAX(1, request->tasks ? request->tasks : request->min_nodes * MAX(1, request->tasks_per_node));
    int64_t cpus_per_task = MAX(1, request->cpus_per_task);
    if (tasks * cpus_per_task == update->cpu_count) {
        return true;
    }
    if (!sets(update, "cpus_per_task") && (tasks == 1 || sets(update, "tasks"))) {
        request->cpus_per_task = cpus_per_task = update->cpu_count / tasks;
    } else if (!sets(update, "tasks")) {
        request->tasks = tasks = update->cpu_count / cpus_per_task;
    }
    return tasks * cpus_per_task == update->cpu_count ||
           refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "NumCPUs must be NumTasks times CPUsPerTask");
}

static bool change_time_limit(const call_t *call, job_t *job, const job_update_t *update, problem_t *problem) {
    int64_t *limit = &job->request.time_limit_minutes;
    if (update->end_time_ms && !job->start_time_ms) {
        return refuse(problem, PROBLEM_JOB_PENDING);
    }
    if (update->end_time_ms) {
        int64_t left_ms = update->end_time_ms - call->cluster->now_ms;
        *limit = MAX(1, howmany(job_run_time_ms(job, call->cluster->now_ms) + left_ms, MS_PER_MINUTE));
    }
    if (update->time_limit_change_minutes && (*limit == UNLIMITED || *limit + update->time_limit_change_minutes < 1)) {
        return refuse_with_hint(problem, PROBLEM_INVALID_TIME_LIMIT,
                                "the job has no time limit, or would have none left");
    }
    *limit += update->time_limit_change_minutes;
    job->request.usual_time_limit &= !sets(update, "time_limit_minutes") && !update->time_limit_change_minutes;
    *limit = *limit || !job->start_time_ms ? *limit : UNLIMITED;
    if (*limit > 0 && !sets(update, "time_min_minutes")) {
        job->request.time_min_minutes = MIN(job->request.time_min_minutes, *limit);
    }
    return true;
}

static bool is_longer(int64_t minutes, int64_t than_minutes) {
    return than_minutes != UNLIMITED && (minutes == UNLIMITED || minutes > than_minutes);
}

static bool check_privileges(const call_t *call, const job_t *before, const job_t *after, problem_t *problem) {
    if (call_is_by_admin(call)) {
        return true;
    }
    if (is_longer(after->request.time_limit_minutes, before->request.time_limit_minutes)) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "only an administrator may extend a time limit");
    }
    job_t unheld_before = *before;
    job_t unheld_after = *after;
    unheld_before.hold = unheld_after.hold = HOLD_NONE;
    bool nicer = after->request.nice >= MIN(before->request.nice, 0);
    bool lower = after->request.priority == before->request.priority ||
                 job_priority(call->cluster, &unheld_after) <= job_priority(call->cluster, &unheld_before);
    bool still_held = before->hold != HOLD_ADMIN || after->hold == HOLD_ADMIN;
    if (!nicer || !lower || !still_held) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "only an administrator may raise a job's priority");
    }
    return text_equal(before->admin_comment, after->admin_comment) || refuse(problem, PROBLEM_DENIED);
}

// Makes the change to `job`, a copy of `before`.
static bool change(const call_t *call, const job_t *before, job_t *job, const job_update_t *update,
                   problem_t *problem) {
    bool waiting = job->state == JOB_PENDING;
    bool bears_on_placement = update->time_limit_change_minutes;
    EACH(name, update->fields) {
        if (!waiting && !is_listed(changeable_after_start, *name)) {
            return refuse(problem, PROBLEM_JOB_NOT_PENDING);
        }
        bears_on_placement |= !is_listed(without_bearing, *name);
    }
    assign_fields(&job->request, update);
    if (sets(update, "priority")) {
        job->hold = update->values.priority ? HOLD_NONE : hold_placed_by(call, job, false);
        job->request.priority = update->values.priority ? update->values.priority : before->request.priority;
    }
    if (sets(update, "array_throttle") && job->array.job_id) {
        job->array.throttle = update->array_throttle;
    }
    if (sets(update, "admin_comment")) {
        text_set(&job->admin_comment, update->admin_comment);
    }
    if (job->request.requeue == PREFER_DEFAULT) {
        job->request.requeue = before->request.requeue;
    }
    return change_time_limit(call, job, update, problem) && admit_values(call, &job->request, problem) &&
           change_cpu_count(&job->request, update, problem) &&
           (!waiting || !bears_on_placement || admit_to_partitions(call, job, problem)) &&
           check_privileges(call, before, job, problem) &&
           (!sets(update, "dependency") || dependencies_resolve(call->cluster, job, problem));
}

static bool check(call_t *call, const job_entry_t *job, const void *update, problem_t *problem) {
    if (job_state_is_final(job_record(job)->state)) {
        return refuse(problem, PROBLEM_JOB_FINISHED);
    }
    AUTO_RECORD(job) changed = job_copy(job_record(job));
    return change(call, job_record(job), &changed, update, problem);
}

// The change can still fail here, if it would close a circle of dependencies with one just made to another job.
static void apply(call_t *call, job_entry_t *job, const void *update) {
    job_t *record = job_record(job);
    AUTO_RECORD(problem) problem = {0};
    AUTO_RECORD(job) changed = job_copy(record);
    bool good = change(call, record, &changed, update, &problem);
    if (good) { // the shares stay where they are, as the ledgers point into them
        share_t *copied_shares = changed.shares;
        changed.shares = record->shares;
        record->shares = copied_shares;
        job_clear(record);
        *record = TAKE(changed);
    }
    job_announce(call->cluster, job, TOPIC_JOB_UPDATED);
    if (good && sets(update, "dependency")) {
        dependencies_watch(call->cluster, job);
        dependencies_catch_up(call->cluster, job);
    }
}

static bool check_request(const job_update_t *update, problem_t *problem) {
    EACH(name, update->fields) {
        bool known = record_find_field(job_request_type(), *name, strlen(*name)) || is_listed(without_bearing, *name) ||
                     text_equal(*name, "cpu_count");
        if (!known || is_listed(never_changeable, *name)) {
            return refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "a job has no field %.40s that can be changed",
                                      *name);
        }
    }
    bool in_range =
        update->cpu_count >= sets(update, "cpu_count") && update->cpu_count <= MAX_TASKS &&
        update->array_throttle >= 0 && update->array_throttle <= INT32_MAX && update->end_time_ms >= 0 &&
        update->end_time_ms <= MAX_TIME_MS && update->time_limit_change_minutes >= -MAX_TIME_LIMIT_MINUTES &&
        update->time_limit_change_minutes <= MAX_TIME_LIMIT_MINUTES &&
        update->values.time_limit_minutes <= MAX_TIME_LIMIT_MINUTES && update->values.time_limit_minutes >= UNLIMITED &&
        strlen(text_or(update->admin_comment, "")) <= MAX_NAME_BYTES;
    return in_range || refuse_with_detail(problem, PROBLEM_INVALID_VALUE, "a time, count or comment is out of range");
}

bool handle_job_update(call_t *call, const job_update_t *request, job_outcome_t *reply) {
    return check_request(request, call->problem) &&
           act_on_jobs(call, &request->filter, &(action_t){PROBLEM_WRONG_USER, check, .apply = apply}, request, reply);
}
