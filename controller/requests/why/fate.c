// What has become of a job that is no longer waiting.
#include <inttypes.h>
#include <string.h>

#include "controller/requests/why/telling.h"

static const char *say_run_time(telling_t *telling) {
    return keep(telling, duration_format_full(job_run_time_ms(telling->job, telling->cluster->now_ms) / MS_PER_S));
}

static const char *say_canceller(telling_t *telling) {
    const job_t *job = telling->job;
    const world_t *world = &telling->cluster->world;
    if (!job->cancel_requested) {
        bool orphaned = text_equal(job->end_reason, "DependencyNeverSatisfied");
        return orphaned                           ? " because a dependency could never be met"
               : job->stopped_by == STOP_SHUTDOWN ? " because the cluster was stopped"
                                                  : "";
    }
    const char *user = world->identify(world->context, job->cancel_uid, job->gid)->user;
    return keep(telling,
                text_is_empty(user) ? text_format(" by uid %" PRId64, job->cancel_uid) : text_format(" by %s", user));
}

static const char *say_failure(telling_t *telling) {
    const job_t *job = telling->job;
    if (!text_is_empty(job->failure)) {
        return keep(telling, text_format("could not be launched: %s", job->failure));
    }
    if (job->exit_signal) {
        return keep(telling, text_format("failed: it was killed by signal %" PRId64 " (SIG%s)", job->exit_signal,
                                         text_or(sigabbrev_np((int)job->exit_signal), "?")));
    }
    return keep(telling, text_format("failed with exit code %" PRId64, job->exit_code));
}

static const char *say_ending(telling_t *telling) {
    const job_t *job = telling->job;
    switch (job->state) {
    case JOB_COMPLETED:
        return "completed with exit code 0";
    case JOB_CANCELLED:
        return keep(telling, text_format("was cancelled%s", say_canceller(telling)));
    case JOB_TIMEOUT:
        if (job_run_time_ms(job, 0) < job->request.time_limit_minutes * MS_PER_MINUTE && job->reservation) {
            return keep(telling, text_format("was stopped when its reservation, %s, ended", job->reservation));
        }
        return keep(telling,
                    text_format("reached its time limit of %s", say_minutes(telling, job->request.time_limit_minutes)));
    case JOB_NODE_FAIL:
        return "was lost with a node that failed, and could not be requeued";
    case JOB_PREEMPTED:
        return "was preempted by a more urgent job";
    case JOB_DEADLINE:
        return keep(telling, text_format("could no longer end by its deadline, %s",
                                         say_time(telling, job->request.deadline_ms)));
    case JOB_OUT_OF_MEMORY:
        return keep(telling, text_format("used more than its %" PRId64 " MB of memory on a node, and was killed",
                                         job->shares[0].memory_mb));
    case JOB_PENDING:
        return "has been requeued, and waits for its processes to end";
    default:
        return say_failure(telling);
    }
}

static void tell_progress(telling_t *telling, const char *nodes) {
    const job_t *job = telling->job;
    const char *name = telling->reply->job;
    if (!job_is_under_way(job)) {
        say(telling, "job %s has been told to stop, and waits for its processes on %s to end", name, nodes);
    } else if (job_awaits_its_cpus(job)) {
        say(telling, "job %s was suspended at %s for a more urgent job, and goes on when its CPUs on %s are free", name,
            say_time(telling, job->suspend_time_ms), nodes);
    } else if (job->state == JOB_SUSPENDED) {
        say(telling, "job %s was suspended at %s by an administrator", name, say_time(telling, job->suspend_time_ms));
    } else {
        say(telling, "job %s has been running on %s since %s, and may go on %s", name, nodes,
            say_time(telling, job->start_time_ms), say_how_long(telling, job));
    }
}

void tell_fate(telling_t *telling) {
    const job_t *job = telling->job;
    AUTO_FREE char *nodes = job_node_list(job, false);
    if (job->state == JOB_RUNNING || job->state == JOB_SUSPENDED) {
        tell_progress(telling, nodes);
        return;
    }
    say(telling, "job %s %s", telling->reply->job, say_ending(telling));
    if (job->shares) {
        say(telling, "It ran for %s on %s, until %s", say_run_time(telling), nodes,
            say_time(telling, job->end_time_ms));
    } else {
        say(telling, "That was at %s, before it had started", say_time(telling, job->end_time_ms));
    }
}
