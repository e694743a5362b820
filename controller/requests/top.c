// job.top: jobs go ahead of their owner's others. The owner's places in the queue are dealt out again, by changing the
// jobs' nice values, so nobody else's job moves.
#include "controller/requests/selection.h"
#include "controller/state/lifecycle.h"

static bool has_a_place(const job_entry_t *job) {
    job_t record = job_glance(job);
    return job->phase == PHASE_WAITING && record.hold == HOLD_NONE && !record.request.priority;
}

static bool check(call_t *call, const job_entry_t *job, const void *request, problem_t *problem) {
    if (!call_is_by_admin(call) && !call->cluster->conf.settings.users_may_top) {
        return refuse_with_hint(problem, PROBLEM_DENIED, "users need SchedulerParameters=enable_user_top for this");
    }
    if (job->phase != PHASE_WAITING) {
        return refuse(problem, PROBLEM_JOB_NOT_PENDING);
    }
    return has_a_place(job) || refuse_with_hint(problem, PROBLEM_DISABLED, "the job is held, or its priority was set");
}

typedef struct {
    job_entry_t *job;
    int64_t priority;
} standing_t;

static int compare_standings(const void *a, const void *b) {
    const standing_t *first = a;
    const standing_t *second = b;
    int order = COMPARE(second->priority, first->priority);
    return order ? order : COMPARE(first->job->id, second->job->id);
}

static void move_to(cluster_t *cluster, job_entry_t *job, int64_t priority) {
    job_record(job)->request.nice += job_priority(cluster, job_record(job)) - priority;
    job_announce(cluster, job, TOPIC_JOB_UPDATED);
}

static void apply(call_t *call, job_entry_t *job, const void *request) {
    cluster_t *cluster = call->cluster;
    const job_t *record = job_record(job);
    int64_t own_priority = job_priority(cluster, record);
    AUTO_ARRAY standing_t *ahead = NULL;
    EACH_JOB(other, &cluster->jobs) {
        job_t rival = job_glance(other);
        standing_t place = {other, job_priority(cluster, &rival)};
        if (rival.uid == record->uid && has_a_place(other) && place.priority > own_priority &&
            text_equal(rival.request.partition, record->request.partition)) {
            arrput(ahead, place);
        }
    }
    array_sort(ahead, compare_standings);
    move_to(cluster, job, ahead ? ahead[0].priority : own_priority);
    EACH(place, ahead) {
        move_to(cluster, place->job, place == &arrlast(ahead) ? own_priority : place[1].priority);
    }
}

// The last named is moved first, which leaves them in the order given.
bool handle_job_top(call_t *call, const job_action_t *request, job_outcome_t *reply) {
    static const action_t action = {PROBLEM_DENIED, check, .apply = apply};
    if (!request->filter.ids) {
        return refuse_with_detail(call->problem, PROBLEM_INVALID_JOB, "jobs are moved to the top by id");
    }
    for (ptrdiff_t index = arrlen(request->filter.ids) - 1; index >= 0; index--) {
        AUTO_RECORD(job_filter) one = {0};
        arrput(one.ids, text_copy(request->filter.ids[index]));
        act_on_jobs(call, &one, &action, request, reply);
    }
    return true;
}
