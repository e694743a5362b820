#include "controller/sched/reason.h"

#include "controller/state/dependencies.h"
#include "controller/state/review.h"

const char *job_own_obstacle(const cluster_t *cluster, const job_entry_t *job) {
    static const char *const holds[] = {
        [HOLD_USER] = "JobHeldUser",
        [HOLD_ADMIN] = "JobHeldAdmin",
        [HOLD_LAUNCH_FAILED] = "launch failed requeued held",
    };
    const job_t *record = &job->record;
    if (record->hold != HOLD_NONE) {
        return holds[record->hold];
    }
    if (record->dependencies) {
        return dependencies_can_never_be_met(record) ? "DependencyNeverSatisfied" : "Dependency";
    }
    if (record->request.begin_time_ms > cluster->now_ms) {
        return "BeginTime";
    }
    return job_is_throttled(job) ? "JobArrayTaskLimit" : NULL;
}

// For a job that does not stand in any line.
static const char *obstacle(const cluster_t *cluster, const job_entry_t *job) {
    const job_t *record = &job->record;
    const char *own = job_own_obstacle(cluster, job);
    if (own) {
        return own;
    }
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &record->request);
    return partitions ? partition_objection(cluster, &record->request, &partitions[0]->story.current)
                      : "PartitionConfig";
}

static char *lack_of_nodes(const line_t *line) {
    if (!placement_exists(&line->demand, &line->candidates, (view_t){.room_on = room_when_empty})) {
        return text_copy("PartitionConfig");
    }
    AUTO_ARRAY node_entry_t **unavailable = NULL;
    EACH(node, line->candidates.nodes) {
        if (!node_takes_work(*node)) {
            arrput(unavailable, *node);
        }
    }
    AUTO_FREE char *list = nodes_fold(unavailable);
    return text_format("ReqNodeNotAvail, UnavailableNodes:%s", list);
}

char *job_reason(scheduler_t *scheduler, job_entry_t *job) {
    if (job_is_under_way(&job->record) && job->record.hold != HOLD_NONE) {
        return text_copy(job_own_obstacle(scheduler->cluster, job));
    }
    if (job->phase != PHASE_WAITING) {
        return text_copy(text_or(job->record.end_reason, "None"));
    }
    if (!job->tickets) {
        return text_copy(obstacle(scheduler->cluster, job));
    }
    bool viable = false;
    EACH(ticket, job->tickets) {
        line_t *line = (*ticket)->line;
        if (!line_is_viable(line, scheduler->cluster)) {
            continue;
        }
        if (line->tried_in_pass == scheduler->queue.pass && line->first_in_turn && line_head(line) == *ticket) {
            return text_copy("Resources");
        }
        viable = true;
    }
    return viable ? text_copy("Priority") : lack_of_nodes(job->tickets[0]->line);
}
