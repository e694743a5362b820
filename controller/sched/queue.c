#include "controller/sched/queue.h"

#include "controller/state/accounts.h"
#include "controller/state/lifecycle.h"
#include "controller/state/record_key.h"
#include "controller/state/reservations.h"
#include "controller/state/review.h"

static int compare_tickets(const ticket_t *a, const ticket_t *b) {
    int order = rank_compare(&a->seniority, &b->seniority);
    return order ? order : COMPARE(a->job->id, b->job->id);
}

static int compare_lines(const line_t *a, const line_t *b) {
    int order = rank_compare(&a->rank, &b->rank);
    return order ? order : COMPARE(a->serial, b->serial);
}

DEFINE_TREE(tickets, ticket, link, compare_tickets)
DEFINE_TREE(lines, line, link, compare_lines)

ticket_t *line_head(line_t *line) {
    return line->head;
}

ticket_t *ticket_after(ticket_t *ticket) {
    return RB_NEXT(tickets, NULL, ticket);
}

rank_t ticket_rank(const ticket_t *ticket) {
    const line_t *line = ticket->line;
    rank_t rank = ticket->seniority;
    if (line->moves_with) {
        rank.priority = priority_with_age(line->moves_with, line->ageless_points, rank.aging_since_ms);
    }
    return rank;
}

// Returns whether any line's points have changed.
static bool rank_again(queue_t *queue, const cluster_t *cluster) {
    AUTO_ARRAY line_t **moved = NULL;
    for (line_t *line = queue_line_from(queue, NULL); line; line = queue_line_after(line)) {
        if (line->moves_with) {
            job_t head = job_glance(line_head(line)->job);
            double before = line->ageless_points;
            line->ageless_points = job_ageless_points(cluster, &head, line->partition);
            if (line->ageless_points != before || ticket_rank(line_head(line)).priority != line->rank.priority) {
                arrput(moved, line);
            }
        }
    }
    EACH(line, moved) {
        RB_REMOVE(lines, &queue->lines, *line);
        (*line)->rank = ticket_rank(line_head(*line));
        RB_INSERT(lines, &queue->lines, *line);
    }
    return moved;
}

// Each period makes jobs older, and lets usage decay below its limits.
static bool time_matters(const queue_t *queue, const cluster_t *cluster) {
    return !RB_EMPTY(&queue->lines) &&
           (cluster->conf.settings.priority.multifactor || accounts_enforce(cluster, ENFORCE_LIMITS));
}

bool queue_catch_up(queue_t *queue, cluster_t *cluster) {
    int64_t period_ms = cluster->accounts.period_ms;
    uint64_t reckonings = priorities_catch_up(cluster);
    bool moved = reckonings != queue->reckonings && rank_again(queue, cluster);
    queue->reckonings = reckonings;
    return moved || (period_ms != cluster->accounts.period_ms && time_matters(queue, cluster));
}

int64_t queue_next_alarm_ms(const queue_t *queue, const cluster_t *cluster) {
    return time_matters(queue, cluster) ? priorities_next_alarm_ms(cluster) : 0;
}

line_t *queue_line_from(queue_t *queue, const rank_t *rank) {
    return rank ? RB_NFIND(lines, &queue->lines, &(line_t){.rank = *rank}) : RB_MIN(lines, &queue->lines);
}

line_t *queue_line_after(line_t *line) {
    return RB_NEXT(lines, NULL, line);
}

// All in which the jobs of one line agree.
#define LIKENESS_FIELDS(F)                           \
    F(INT, form, "Its serial number")                \
    F(INT, uid, "The job's")                         \
    F(INT, gid, "The job's")                         \
    F(TEXT, account, "The request's")                \
    F(TEXT, qos, "The request's")                    \
    F(BOOL, moves, "Its priority is a weighted sum") \
    F(INT, nice, "The request's, if so")             \
    F(TEXT, reservation, "In which it would run")    \
    F(INT, time_limit_minutes, "The request's")      \
    F(INT, time_min_minutes, "The request's")
RECORD_TYPE(likeness, LIKENESS_FIELDS);

static form_t *form_for(queue_t *queue, cluster_t *cluster, const job_t *job, const partition_entry_t *partition) {
    demand_t demand = demand_of(cluster, &job->request, &partition->story.current);
    AUTO_FREE char *key = record_key(demand_type(), &demand);
    form_t *form = shget(queue->forms, key);
    if (!form) {
        form = NEW(form_t);
        *form = (form_t){
            .key = TAKE(key),
            .serial = ++queue->next_serial,
            .demand = demand_copy(&demand),
            .candidates = candidates_find(cluster, &demand, partition),
            .judged_at = cluster->availability_changes - 1,
        };
        shput(queue->forms, form->key, form);
    }
    return form;
}

static void leave_form(queue_t *queue, form_t *form) {
    if (--form->line_count == 0) {
        (void)shdel(queue->forms, form->key);
        demand_clear(&form->demand);
        candidates_clear(&form->candidates);
        free(form->key);
        free(form);
    }
}

static char *key_of(const job_t *job, bool moves, const form_t *form, const reservation_entry_t *reservation) {
    const job_request_t *request = &job->request;
    likeness_t likeness = {
        .form = form->serial,
        .uid = job->uid,
        .gid = job->gid,
        .account = request->account,
        .qos = request->qos,
        .moves = moves,
        .nice = moves ? request->nice : 0,
        .reservation = reservation ? reservation->record.name : NULL,
        .time_limit_minutes = request->time_limit_minutes,
        .time_min_minutes = request->time_min_minutes,
    };
    return record_key(likeness_type(), &likeness);
}

static line_t *line_for(queue_t *queue, cluster_t *cluster, const job_t *job, partition_entry_t *partition,
                        const reservation_entry_t *reservation) {
    form_t *form = form_for(queue, cluster, job, partition);
    bool moves = priority_moves(cluster, job);
    AUTO_FREE char *key = key_of(job, moves, form, reservation);
    line_t *line = shget(queue->by_likeness, key);
    if (!line) {
        line = NEW(line_t);
        *line = (line_t){
            .key = TAKE(key),
            .serial = ++queue->next_serial,
            .form = form,
            .partition = partition,
            .reservation = reservation,
            .moves_with = moves ? cluster : NULL,
            .ageless_points = moves ? job_ageless_points(cluster, job, partition) : 0,
        };
        form->line_count++;
        shput(queue->by_likeness, line->key, line);
    }
    return line;
}

// Moves a line whose head has changed to its new place, or frees it if it is empty. It must be out of the tree.
static void refile(queue_t *queue, line_t *line) {
    queue->heads_changed = true;
    line->head = RB_MIN(tickets, &line->tickets);
    if (line->head) {
        line->rank = ticket_rank(line->head);
        RB_INSERT(lines, &queue->lines, line);
        return;
    }
    (void)shdel(queue->by_likeness, line->key);
    leave_form(queue, line->form);
    bar_clear(&line->bar);
    free(line->key);
    free(line);
}

static void add_ticket(queue_t *queue, ticket_t *ticket) {
    line_t *line = ticket->line;
    const ticket_t *old_head = line_head(line);
    RB_INSERT(tickets, &line->tickets, ticket);
    array_put_snugly(ticket->job->tickets, ticket);
    if (!old_head || compare_tickets(ticket, old_head) < 0) {
        if (old_head) {
            RB_REMOVE(lines, &queue->lines, line);
        }
        refile(queue, line);
    }
}

static void remove_ticket(queue_t *queue, ticket_t *ticket) {
    line_t *line = ticket->line;
    bool was_head = line_head(line) == ticket;
    RB_REMOVE(tickets, &line->tickets, ticket);
    free(ticket);
    if (was_head) {
        RB_REMOVE(lines, &queue->lines, line);
        refile(queue, line);
    }
}

void queue_unseat(queue_t *queue, job_entry_t *job) {
    EACH(ticket, job->tickets) {
        remove_ticket(queue, *ticket);
    }
    arrfree(job->tickets);
}

const char *partition_objection(const cluster_t *cluster, const job_request_t *request, const partition_t *partition) {
    static const char *const objections[] = {
        [WITHIN_LIMITS] = NULL,
        [LIMIT_NODES] = "PartitionNodeLimit",
        [LIMIT_TIME] = "PartitionTimeLimit",
        [LIMIT_MEMORY] = "MaxMemPerLimit",
    };
    if (partition->state == PARTITION_DOWN || partition->state == PARTITION_INACTIVE) {
        return partition->state == PARTITION_DOWN ? "PartitionDown" : "PartitionInactive";
    }
    return objections[demand_check_limits(cluster, request, partition)];
}

bool partition_takes(const cluster_t *cluster, const job_request_t *request, const partition_t *partition,
                     const reservation_entry_t *reservation) {
    return (reservation || !partition->needs_reservation) && !partition_objection(cluster, request, partition);
}

void queue_seat(queue_t *queue, cluster_t *cluster, job_entry_t *job) {
    const job_t *record = job_record(job);
    queue_unseat(queue, job);
    if (job->phase != PHASE_WAITING || !job_is_eligible(record, cluster->now_ms) || job_is_throttled(job)) {
        return;
    }
    AUTO_ARRAY partition_entry_t **partitions = partitions_of_request(cluster, &record->request);
    AUTO_ARRAY reservation_entry_t **reservations = reservations_of_job(cluster, record);
    EACH(partition, partitions) {
        const partition_t *rules = &(*partition)->story.current;
        EACH(reservation, reservations) {
            if (!partition_takes(cluster, &record->request, rules, *reservation)) {
                continue;
            }
            ticket_t *ticket = NEW(ticket_t);
            ticket->job = job;
            ticket->line = line_for(queue, cluster, record, *partition, *reservation);
            ticket->seniority = job_rank(cluster, record, *partition, job->first_task);
            ticket->seniority.priority = ticket->line->moves_with ? 0 : ticket->seniority.priority;
            add_ticket(queue, ticket);
        }
    }
}

void queue_clear(queue_t *queue) {
    for (line_t *line; (line = queue_line_from(queue, NULL));) {
        queue_unseat(queue, line_head(line)->job);
    }
    shfree(queue->by_likeness);
    shfree(queue->forms);
}

bool line_is_viable(line_t *line, const cluster_t *cluster) {
    if (line->form->judged_at != cluster->availability_changes) {
        line->form->judged_at = cluster->availability_changes;
        line->form->viable = placement_exists(&line->form->demand, &line->form->candidates, view_when_idle(cluster));
    }
    return line->form->viable;
}
