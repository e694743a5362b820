#include "controller/sched/reason.h"

#include "controller/state/dependencies.h"
#include "controller/state/review.h"

const char *job_own_obstacle(const cluster_t *cluster, const job_entry_t *job) {
    static const char *const holds[] = {
        [HOLD_USER] = "JobHeldUser",
        [HOLD_ADMIN] = "JobHeldAdmin",
        [HOLD_LAUNCH_FAILED] = "launch failed requeued held",
        [HOLD_RESERVATION_ENDED] = "ReservationDeleted",
    };
    job_t record = job_glance(job);
    if (record.hold != HOLD_NONE) {
        return holds[record.hold];
    }
    if (record.dependencies) {
        return dependencies_can_never_be_met(&record) ? "DependencyNeverSatisfied" : "Dependency";
    }
    if (record.request.begin_time_ms > cluster->now_ms) {
        return "BeginTime";
    }
    return job_is_throttled(job) ? "JobArrayTaskLimit" : NULL;
}

// For a job that does not stand in any line.
static const char *obstacle(const cluster_t *cluster, const job_entry_t *job) {
    job_t record = job_glance(job);
    const char *own = job_own_obstacle(cluster, job);
    if (own) {
        return own;
    }
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &record.request);
    const char *objection =
        partitions ? partition_objection(cluster, &record.request, &partitions[0]->story.current) : "PartitionConfig";
    return objection ? objection : "Reservation";
}

static char *lack_of_nodes(const line_t *line) {
    if (!placement_exists(&line->form->demand, &line->form->candidates, (view_t){.room_on = room_when_empty})) {
        return text_copy("PartitionConfig");
    }
    AUTO_ARRAY node_entry_t **unavailable = NULL;
    EACH(node, line->form->candidates.nodes) {
        if (!node_takes_work(*node)) {
            arrput(unavailable, *node);
        }
    }
    AUTO_FREE char *list = nodes_fold(unavailable);
    return text_format("ReqNodeNotAvail, UnavailableNodes:%s", list);
}

static const char *kept_out(const line_t *line) {
    if (line->kept_out_by == line->reservation) {
        return "Reservation";
    }
    return reservation_has(&line->kept_out_by->record, RESERVED_FOR_MAINTENANCE)
               ? "ReqNodeNotAvail, Reserved for maintenance"
               : "ReqNodeNotAvail, May be reserved for other job";
}

bar_t line_bar(cluster_t *cluster, line_t *line) {
    bar_t bar = {0};
    if (!quota_bars(cluster, job_record(line_head(line)->job), line->form->candidates.partition, NULL, &bar)) {
        bar = (bar_t){text_copy(line->bar.reason), text_copy(line->bar.sentence)};
    }
    return bar;
}

static bool is_next(const scheduler_t *scheduler, const ticket_t *ticket) {
    line_t *line = ticket->line;
    return line->tried_in_pass == scheduler->queue.pass && line->first_in_turn && line_head(line) == ticket;
}

ticket_t *job_best_ticket(scheduler_t *scheduler, const job_entry_t *job, standing_t *standing) {
    ticket_t *best = NULL;
    EACH(ticket, job->tickets) {
        standing_t here = line_standing((*ticket)->line, scheduler->cluster);
        if (!best || here < *standing || (here == *standing && is_next(scheduler, *ticket))) {
            best = *ticket;
            *standing = here;
        }
    }
    return best;
}

char *job_reason(scheduler_t *scheduler, job_entry_t *job) {
    if (job->phase != PHASE_WAITING) {
        job_t record = job_glance(job);
        bool is_held = job_is_under_way(&record) && record.hold != HOLD_NONE;
        return text_copy(is_held ? job_own_obstacle(scheduler->cluster, job) : text_or(record.end_reason, "None"));
    }
    standing_t standing = STANDING_IN_TURN;
    ticket_t *ticket = job_best_ticket(scheduler, job, &standing);
    if (!ticket) {
        return text_copy(obstacle(scheduler->cluster, job));
    }
    switch (standing) {
    case STANDING_RESERVED:
        return text_copy(kept_out(ticket->line));
    case STANDING_BARRED: {
        AUTO(bar_clear) bar_t bar = line_bar(scheduler->cluster, ticket->line);
        return TAKE(bar.reason);
    }
    case STANDING_UNLICENSED:
        return text_copy("Licenses");
    case STANDING_NODES_OUT:
        return lack_of_nodes(ticket->line);
    case STANDING_IN_TURN:
        break;
    }
    return text_copy(is_next(scheduler, ticket) ? "Resources" : "Priority");
}
