#include "common/protocol/job_facts.h"

#include <inttypes.h>
#include <string.h>

#include "common/notation/hostlist.h"

phase_t job_phase(const job_t *job) {
    EACH(share, job->shares) {
        if (!share->released) {
            return PHASE_ACTIVE;
        }
    }
    if (job->state == JOB_PENDING) {
        return PHASE_WAITING;
    }
    return job->state == JOB_COMPLETED ? PHASE_SUCCEEDED : PHASE_FAILED;
}

bool job_is_finished(const job_t *job) {
    return job_phase(job) >= PHASE_SUCCEEDED;
}

bool job_is_under_way(const job_t *job) {
    return (job->state == JOB_RUNNING || job->state == JOB_SUSPENDED) && job->stopped_by == STOP_NONE;
}

bool job_awaits_its_cpus(const job_t *job) {
    return job->state == JOB_SUSPENDED && job->preempt_mode == PREEMPT_SUSPEND && job_is_under_way(job);
}

job_state_t job_shown_state(const job_t *job) {
    return job_phase(job) == PHASE_ACTIVE && !job_is_under_way(job) ? JOB_COMPLETING : job->state;
}

int64_t job_family_id(const job_t *job) {
    return job->array.job_id ? job->array.job_id : job->id;
}

int64_t job_first_task(const job_t *job) {
    return strtoll(text_or(job->array.tasks, "0"), NULL, 10);
}

char *job_name_for_commands(const job_t *job) {
    if (!job->array.job_id) {
        return text_format("%" PRId64, job->id);
    }
    return text_format(strpbrk(job->array.tasks, ",-") ? "%" PRId64 "_[%s]" : "%" PRId64 "_%s", job->array.job_id,
                       job->array.tasks);
}

share_t *job_find_share(const job_t *job, const char *node) {
    EACH(share, job->shares) {
        if (!node || text_equal(share->node, node)) {
            return share;
        }
    }
    return NULL;
}

own_step_t *job_find_step(const job_t *job, int64_t number, const char *node) {
    EACH(step, job->steps) {
        if (step->number == number && (!node || text_equal(step->node, node))) {
            return step;
        }
    }
    return NULL;
}

int64_t share_usable_cpus(const job_t *job, const share_t *share) {
    int64_t threads = job->request.threads_per_core;
    return threads && threads < share->threads ? arrlen(share->cpus) * threads / share->threads : arrlen(share->cpus);
}

int64_t job_run_time_ms(const job_t *job, int64_t now_ms) {
    if (!job->start_time_ms) {
        return 0;
    }
    int64_t until_ms = job->stop_time_ms ? job->stop_time_ms : now_ms;
    until_ms = job->state == JOB_SUSPENDED ? job->suspend_time_ms : until_ms;
    until_ms = job->end_time_ms ? job->end_time_ms : until_ms;
    return MAX(0, until_ms - job->start_time_ms - job->suspended_ms);
}

int64_t job_limit_time_ms(const job_t *job, int64_t now_ms) {
    if (job->request.time_limit_minutes == UNLIMITED) {
        return 0;
    }
    int64_t paused_ms = job->suspended_ms + (job->state == JOB_SUSPENDED ? now_ms - job->suspend_time_ms : 0);
    return job->start_time_ms + paused_ms + job->request.time_limit_minutes * MS_PER_MINUTE;
}

int64_t request_latest_start_ms(const job_request_t *request) {
    int64_t least_minutes = request->time_min_minutes > 0 ? request->time_min_minutes : request->time_limit_minutes;
    return request->deadline_ms ? MAX(1, request->deadline_ms - MAX(least_minutes, 1) * MS_PER_MINUTE) : 0;
}

char *job_node_list(const job_t *job, bool held_only) {
    AUTO_ARRAY char **names = NULL;
    EACH(share, job->shares) {
        if (!held_only || !share->released) {
            arrput(names, share->node);
        }
    }
    return names ? hostlist_fold(names) : NULL;
}

bool dependencies_can_never_be_met(const job_t *job) {
    ptrdiff_t failed = 0;
    EACH(dependency, job->dependencies) {
        failed += dependency->failed;
    }
    return failed && (!job->any_dependency || failed == arrlen(job->dependencies));
}
