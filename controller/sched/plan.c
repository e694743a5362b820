#include "controller/sched/plan.h"

#include <inttypes.h>

#include "controller/sched/standing.h"

// A job that a reservation keeps out for longer than this keeps no nodes, unless bf_window says otherwise: a standing
// reservation would else stop every job that has no time limit.
enum { RESERVED_WINDOW_MINUTES = 24 * 60 };

struct pins {
    int64_t key; // a job's id
    slot_t *value;
};

struct plan_count {
    char *key;
    int64_t value;
};

static const scheduling_t *settings_of(const plan_t *plan) {
    return &plan->timeline.cluster->conf.settings.scheduling;
}

static booking_t *bookings_of(const plan_t *plan, int64_t job_id) {
    job_bookings_t *map = plan->by_job;
    return map ? hmget(map, job_id) : NULL;
}

static slot_t *pins_of(const plan_t *plan, int64_t job_id) {
    struct pins *map = plan->original ? plan->original->pins : plan->pins;
    return map ? hmget(map, job_id) : NULL;
}

static void unpin(plan_t *plan, int64_t job_id) {
    slot_t *slots = pins_of(plan, job_id);
    if (slots) {
        EACH(slot, slots) {
            slot_clear(slot);
        }
        arrfree(slots);
        (void)hmdel(plan->pins, job_id);
    }
}

static void booking_clear(booking_t *booking) {
    slot_clear(&booking->slot);
    amounts_free(&booking->licenses);
}

void plan_init(plan_t *plan, cluster_t *cluster, queue_t *queue) {
    *plan = (plan_t){.timeline.cluster = cluster, .queue = queue};
}

static void begin_edition(plan_t *plan) {
    for (ptrdiff_t index = 0; index < hmlen(plan->by_job); index++) {
        EACH(booking, plan->by_job[index].value) {
            booking_clear(booking);
        }
        arrfree(plan->by_job[index].value);
    }
    hmfree(plan->by_job);
    shfree(plan->counts);
    procession_clear(&plan->procession);
    timeline_clear(&plan->timeline);
    *plan = (plan_t){.timeline = plan->timeline, .queue = plan->queue, .pins = plan->pins};
}

void plan_clear(plan_t *plan) {
    begin_edition(plan);
    while (hmlen(plan->pins)) {
        unpin(plan, plan->pins[0].key);
    }
    hmfree(plan->pins);
}

plan_t plan_without(const plan_t *plan, const job_entry_t *job) {
    return (plan_t){.timeline.cluster = plan->timeline.cluster, .queue = plan->queue, .original = plan, .absent = job};
}

// Nothing is planned around the last job, so that one stays free to take other nodes.
static void pin_bookings(plan_t *plan) {
    for (job_bookings_t *job = plan->by_job; job && job < plan->by_job + hmlen(plan->by_job); job++) {
        const job_entry_t *entry = job_table_find(&plan->timeline.cluster->jobs, job->key);
        if (!entry || !entry->tickets || (job->key == plan->last_job_id && arrlen(job->value) == 1)) {
            continue;
        }
        slot_t *slots = NULL;
        EACH(booking, job->value) {
            arrput(slots, TAKE(booking->slot));
        }
        unpin(plan, job->key);
        hmput(plan->pins, job->key, slots);
    }
}

bool plan_refresh(plan_t *plan) {
    bool outdated = plan->spoilt || (plan->soonest_ms && plan->soonest_ms < plan->timeline.cluster->now_ms);
    if (outdated) {
        pin_bookings(plan);
        begin_edition(plan);
    }
    return outdated;
}

static bool is_behind_frontier(const plan_t *plan, const ticket_t *ticket) {
    rank_t rank = ticket_rank(ticket);
    return plan->begun && rank_compare(&rank, &plan->frontier) < 0;
}

void plan_note_job(plan_t *plan, const job_entry_t *job) {
    plan->procession_is_good = false;
    plan->spoilt |= bookings_of(plan, job->id) != NULL;
    EACH(ticket, job->tickets) {
        plan->spoilt |= is_behind_frontier(plan, *ticket);
    }
    if (!job->tickets) {
        unpin(plan, job->id);
    }
}

// Takes `key`, and gives its count.
static int64_t *count_for(plan_t *plan, char *key) {
    if (!plan->counts) {
        sh_new_strdup(plan->counts);
    }
    if (shgeti(plan->counts, key) < 0) {
        shput(plan->counts, key, 0);
    }
    int64_t *count = &shgetp(plan->counts, key)->value;
    free(key);
    return count;
}

// Adds `step` to each count that a bf_max_job_ limit bounds, and says whether all are still below their limits.
static bool count_against_limits(plan_t *plan, const ticket_t *ticket, int64_t step) {
    const scheduling_t *settings = settings_of(plan);
    const job_t *job = job_record(ticket->job);
    const char *partition = ticket->line->form->demand.partition;
    const struct {
        int64_t most;
        int64_t uid;
        const char *name;
    } limits[] = {
        {settings->most_per_user, job->uid, ""},
        {settings->most_per_partition, 0, partition},
        {settings->most_per_user_in_partition, job->uid, partition},
        {settings->most_per_association, job->uid, text_or(job->request.account, "")},
    };
    bool below = true;
    for (size_t row = 0; row < COUNT_OF(limits); row++) {
        if (limits[row].most) {
            int64_t *count = count_for(plan, text_format("%zu %" PRId64 " %s", row, limits[row].uid, limits[row].name));
            *count += step;
            below &= *count < limits[row].most;
        }
    }
    return below;
}

// Without backfill, no job overtakes another of its partition.
static int64_t *last_start_ms(plan_t *plan, const partition_t *partition) {
    return count_for(plan, text_format("start %s", partition->name));
}

static slot_t find_slot(plan_t *plan, const bid_t *bid, int64_t not_before_ms, const slot_t *former) {
    not_before_ms = MAX(not_before_ms, plan->timeline.cluster->now_ms);
    if (!settings_of(plan)->backfill) {
        int64_t turn_ms = *last_start_ms(plan, bid->candidates->partition);
        not_before_ms = MAX(not_before_ms, turn_ms);
    }
    return slot_find(&plan->timeline, bid, not_before_ms, former);
}

slot_t plan_next_slot(plan_t *plan, const bid_t *bid, int64_t not_before_ms) {
    return find_slot(plan, bid, not_before_ms, NULL);
}

static bool is_within_window(const plan_t *plan, const slot_t *slot, standing_t standing) {
    int64_t minutes = settings_of(plan)->window_minutes;
    minutes = !minutes && standing == STANDING_RESERVED ? RESERVED_WINDOW_MINUTES : minutes;
    return !minutes || slot->span.from_ms <= plan->timeline.cluster->now_ms + minutes * MS_PER_MINUTE;
}

// The earliest in any of the job's lines.
static booking_t find_booking(plan_t *plan, const job_entry_t *job, const slot_t *former) {
    booking_t best = {0};
    EACH(ticket, job->tickets) {
        standing_t standing = line_standing((*ticket)->line, plan->timeline.cluster);
        bid_t bid = ticket_bid(*ticket);
        AUTO(slot_clear) slot_t slot = standing_is_plannable(standing) ? find_slot(plan, &bid, 0, former) : (slot_t){0};
        if (slot.portions && (!best.slot.portions || slot.span.from_ms < best.slot.span.from_ms)) {
            booking_clear(&best);
            best.booked = is_within_window(plan, &slot, standing);
            best.slot = TAKE(slot);
            best.partition = bid.candidates->partition;
            EACH(license, bid.candidates->licenses) {
                arrput(best.licenses, amount_copy(license));
            }
        }
    }
    EACH(portion, best.slot.portions) {
        portion->load.partition = best.partition->name; // the line's own copy may go before the plan does
    }
    return best;
}

// Returns whether the slot is kept for it.
static bool book(plan_t *plan, const job_entry_t *job) {
    int64_t id = job->id;
    booking_t *bookings = bookings_of(plan, id);
    const slot_t *pins = pins_of(plan, id);
    booking_t booking = find_booking(plan, job, arrlen(bookings) < arrlen(pins) ? &pins[arrlen(bookings)] : NULL);
    int64_t start_ms = booking.slot.span.from_ms;
    if (booking.booked) {
        timeline_book(&plan->timeline, booking.slot.span, booking.slot.portions, booking.licenses);
        plan->soonest_ms = plan->soonest_ms ? MIN(plan->soonest_ms, start_ms) : start_ms;
    }
    if (booking.booked && !settings_of(plan)->backfill) {
        *last_start_ms(plan, booking.partition) = start_ms;
    }
    arrput(bookings, booking);
    hmput(plan->by_job, id, bookings);
    plan->count++;
    plan->last_job_id = id;
    return booking.booked;
}

static int64_t tasks_to_plan(const plan_t *plan, const job_entry_t *job) {
    int64_t count = job->task_count;
    if (job_record(job)->array.throttle) {
        count = MIN(count, job_record(job)->array.throttle - job->array->tally.in_phase[PHASE_ACTIVE]);
    }
    return settings_of(plan)->most_per_array ? MIN(count, settings_of(plan)->most_per_array) : count;
}

// Books one job or task, or lets the first ticket pass. Once one of a line finds no place, the rest would find none.
static void take_step(plan_t *plan, ticket_t *ticket) {
    const job_entry_t *job = ticket->job;
    bool seen = is_behind_frontier(plan, ticket);
    ptrdiff_t planned = arrlen(bookings_of(plan, job->id));
    plan->timeline.effort++;
    if (!seen) {
        plan->frontier = ticket_rank(ticket);
        plan->begun = true;
    }
    if (job == plan->absent || planned >= tasks_to_plan(plan, job) || (seen && planned)) {
        procession_pass(&plan->procession, false);
    } else if (seen || !standing_is_plannable(line_standing(ticket->line, plan->timeline.cluster)) ||
               !count_against_limits(plan, ticket, 0) || !book(plan, job)) {
        procession_pass(&plan->procession, true);
    } else {
        count_against_limits(plan, ticket, 1);
    }
}

// The next ticket to look at, unless the plan is full.
static ticket_t *next_ticket(plan_t *plan) {
    if (plan->count >= (settings_of(plan)->depth ? settings_of(plan)->depth : USUAL_PLAN_DEPTH)) {
        return NULL;
    }
    if (!plan->procession_is_good) {
        procession_begin(&plan->procession, plan->queue);
        plan->procession_is_good = true;
    }
    return procession_first(&plan->procession);
}

bool plan_extend(plan_t *plan, const rank_t *rank, int64_t effort_limit) {
    for (ticket_t *ticket; (ticket = next_ticket(plan));) {
        rank_t next = ticket_rank(ticket);
        if (rank && rank_compare(&next, rank) >= 0) {
            break;
        }
        if (plan->timeline.effort >= effort_limit) {
            return false;
        }
        take_step(plan, ticket);
    }
    return true;
}

static bool has_ticket_ahead(const plan_t *plan, const job_entry_t *job) {
    EACH(ticket, job->tickets) {
        if (!is_behind_frontier(plan, *ticket)) {
            return true;
        }
    }
    return false;
}

const booking_t *plan_booking_of(plan_t *plan, const job_entry_t *job) {
    for (ticket_t *ticket;
         !bookings_of(plan, job->id) && has_ticket_ahead(plan, job) && (ticket = next_ticket(plan));) {
        take_step(plan, ticket);
    }
    const booking_t *first = bookings_of(plan, job->id);
    return first && first->slot.portions ? first : NULL;
}

void plan_lift(plan_t *plan, int64_t job_id) {
    const booking_t *first = bookings_of(plan, job_id);
    if (first && first->booked) {
        timeline_cancel(&plan->timeline, first->slot.span, first->slot.portions, first->licenses);
    }
}

void plan_put_back(plan_t *plan, int64_t job_id) {
    const booking_t *first = bookings_of(plan, job_id);
    if (first && first->booked) {
        timeline_book(&plan->timeline, first->slot.span, first->slot.portions, first->licenses);
    }
}

void plan_drop(plan_t *plan, int64_t job_id) {
    booking_t *bookings = bookings_of(plan, job_id);
    slot_t *pins = pins_of(plan, job_id);
    if (arrlen(pins)) {
        slot_clear(&pins[0]);
        arrdel(pins, 0);
    }
    if (!bookings) {
        return;
    }
    plan->spoilt |= bookings[0].slot.span.from_ms > plan->timeline.cluster->now_ms; // others may now go sooner
    booking_clear(&bookings[0]);
    arrdel(bookings, 0);
    plan->count--;
    if (arrlen(bookings) == 0) {
        arrfree(bookings);
        (void)hmdel(plan->by_job, job_id);
    }
}

const slot_t *plan_slot_due(const plan_t *plan, int64_t job_id) {
    const booking_t *booking = bookings_of(plan, job_id);
    const slot_t *pins = pins_of(plan, job_id);
    const slot_t *slot = booking ? &booking->slot : arrlen(pins) ? pins : NULL;
    return slot && slot->span.from_ms <= plan->timeline.cluster->now_ms ? slot : NULL;
}

bool plan_knows(const plan_t *plan, int64_t job_id) {
    return bookings_of(plan, job_id) || pins_of(plan, job_id);
}
