// job.why
#include <inttypes.h>
#include <time.h>

#include "controller/requests/selection.h"
#include "controller/requests/why/telling.h"
#include "controller/sched/reason.h"

enum { MOST_JOBS_COUNTED = 10000 };

static bool have_a_node_in_common(const booking_t *booking, const line_t *line) {
    EACH(node, line->form->candidates.nodes) {
        if (portions_include(booking->slot.portions, *node)) {
            return true;
        }
    }
    return false;
}

// Counts the jobs before it that want its partition or are planned on its nodes, and names the first.
static void tell_turn(telling_t *telling, ticket_t *own) {
    scheduler_t *scheduler = telling->call->scheduler;
    AUTO(procession_clear) procession_t procession = {0};
    const job_entry_t *first = NULL;
    int64_t count = 0;
    procession_begin(&procession, &scheduler->queue);
    for (ticket_t *ticket; (ticket = procession_first(&procession))->job != own->job && count < MOST_JOBS_COUNTED;) {
        const booking_t *booking = plan_booking_of(&scheduler->plan, ticket->job);
        bool competes = ticket->line->partition == own->line->partition
                            ? standing_is_plannable(line_standing(ticket->line, telling->cluster))
                            : booking && booking->partition == ticket->line->form->candidates.partition &&
                                  have_a_node_in_common(booking, own->line);
        first = !first && competes ? ticket->job : first;
        count += competes ? ticket->job->task_count : 0;
        procession_pass(&procession, !competes);
    }
    if (!first) {
        return;
    }
    const char *name = say_blocker(telling, job_record(first));
    const booking_t *booking = plan_booking_of(&scheduler->plan, first);
    AUTO_FREE char *sentence = count == 1 ? text_format("One job goes before it: %s", name)
                                          : text_format("%s%" PRId64 " jobs go before it, first %s",
                                                        count >= MOST_JOBS_COUNTED ? "At least " : "", count, name);
    if (booking && !is_out_of_sight(telling, booking->slot.span.from_ms)) {
        text_append(&sentence, ", planned for %s", say_time(telling, booking->slot.span.from_ms));
    }
    say(telling, "%s", sentence);
    if (placement_exists(&own->line->form->demand, &own->line->form->candidates, view_now(telling->cluster)) &&
        !own->line->kept_out_by) {
        say(telling,
            telling->cluster->conf.settings.scheduling.backfill
                ? "The room is kept for what goes before, which this job could delay if it used all of its time limit"
                : "Jobs start strictly in order here, so the room is kept for what goes before");
    }
    say(telling, "%s", keep(telling, job_priority_sentence(telling->cluster, telling->job)));
}

static void tell_expected_start(telling_t *telling, const job_entry_t *job) {
    const booking_t *booking = plan_booking_of(&telling->call->scheduler->plan, job);
    if (!booking) {
        say(telling, "It has no planned start yet");
        return;
    }
    telling->reply->expected_start_ms = booking->slot.span.from_ms;
    telling->reply->planned_nodes = portions_node_list(booking->slot.portions);
    if (is_out_of_sight(telling, booking->slot.span.from_ms)) {
        say(telling, "No start can be foreseen within half a year, as what is in its way may go on for longer");
    } else {
        say(telling, "Expected start %s", say_time(telling, booking->slot.span.from_ms));
    }
}

static void tell_waiting(telling_t *telling, job_entry_t *job) {
    standing_t standing = STANDING_IN_TURN;
    ticket_t *ticket = job_best_ticket(telling->call->scheduler, job, &standing);
    if (!ticket) {
        tell_obstacle(telling, job);
        return;
    }
    line_t *line = ticket->line;
    if (standing == STANDING_BARRED) {
        AUTO(bar_clear) bar_t bar = line_bar(telling->cluster, line);
        say(telling, "job %s is kept back by a limit (%s)", telling->reply->job, bar.reason);
        say(telling, "%s", bar.sentence);
    } else if (standing == STANDING_UNLICENSED) {
        tell_licenses(telling, line);
    } else if (standing == STANDING_RESERVED && line->reservation && !line->reservation->active) {
        say(telling, "job %s waits for its reservation, %s, which begins %s", telling->reply->job,
            line->reservation->record.name, say_time(telling, line->reservation->record.start_time_ms));
    } else {
        tell_shortage(telling, line);
    }
    if (standing == STANDING_IN_TURN) {
        tell_turn(telling, ticket);
    }
    if (standing_is_plannable(standing)) {
        tell_expected_start(telling, job);
    }
    tell_suggestions(telling, job);
}

// Of an array's records, the one that its owner is most likely to be asking about.
static int interest_of(const job_t *job) {
    static const int interests[] = {[PHASE_WAITING] = 3, [PHASE_FAILED] = 2, [PHASE_ACTIVE] = 1, [PHASE_SUCCEEDED] = 0};
    return interests[job_phase(job)];
}

static void tell_array(telling_t *telling, const tally_t *tally) {
    const int64_t *count = tally->in_phase;
    say(telling,
        "Of the tasks of array %" PRId64 " that are in the queue, %" PRId64 " wait, %" PRId64 " run, %" PRId64
        " completed and %" PRId64 " ended otherwise",
        telling->job->array.job_id, count[PHASE_WAITING], count[PHASE_ACTIVE], count[PHASE_SUCCEEDED],
        count[PHASE_FAILED]);
}

static void tell_queued(telling_t *telling, const match_t *matches) {
    const match_t *chosen = matches;
    EACH(match, matches) {
        chosen = interest_of(job_record(match->job)) > interest_of(job_record(chosen->job)) ? match : chosen;
    }
    job_t shown = *job_record(chosen->job);
    shown.array.tasks =
        chosen->tasks.runs ? (char *)keep(telling, index_set_format(&chosen->tasks)) : shown.array.tasks;
    telling->job = job_record(chosen->job);
    telling->reply->job = job_name_for_commands(&shown);
    telling->reply->reason = job_reason(telling->call->scheduler, chosen->job);
    if (arrlen(matches) > 1 && chosen->job->array) {
        tell_array(telling, &chosen->job->array->tally);
    }
    if (telling->job->restarts && chosen->job->phase == PHASE_WAITING) {
        say(telling, "job %s has been requeued %s", telling->reply->job,
            say_count(telling, telling->job->restarts, "time"));
    }
    if (chosen->job->phase == PHASE_WAITING) {
        tell_waiting(telling, chosen->job);
    } else {
        tell_fate(telling);
    }
    telling->reply->state = job_shown_state(telling->job);
}

static void jobs_free(job_t **jobs) {
    EACH(job, *jobs) {
        job_clear(job);
    }
    arrfree(*jobs);
}

static bool tell_retired(telling_t *telling, const char *name) {
    const world_t *world = &telling->cluster->world;
    char *rest = NULL;
    int64_t id = strtoll(name, &rest, 10);
    AUTO(jobs_free) job_t *jobs = world->recall_jobs(world->context, id);
    EACH(job, jobs) {
        bool meant = !*rest || text_equal(keep(telling, job_name_for_commands(job)), name);
        if (meant && job_is_finished(job) && call_sees_job(telling->call, job) &&
            (!telling->job || interest_of(job) > interest_of(telling->job))) {
            telling->job = job;
        }
    }
    if (!telling->job) {
        return refuse(telling->call->problem, PROBLEM_INVALID_JOB);
    }
    telling->reply->job = job_name_for_commands(telling->job);
    telling->reply->state = telling->job->state;
    telling->reply->reason = text_copy(text_or(telling->job->end_reason, "None"));
    tell_fate(telling);
    return true;
}

bool handle_job_why(call_t *call, const question_t *request, explanation_t *reply) {
    AUTO(telling_clear) telling_t telling = {.call = call, .cluster = call->cluster, .reply = reply};
    AUTO_ARRAY char **ids = NULL;
    AUTO_MATCHES found = {0};
    struct tm zone = {0};
    telling.has_offset = strptime(text_or(request->utc_offset, ""), "%z", &zone);
    telling.utc_offset_s = zone.tm_gmtoff;
    arrput(ids, (char *)text_or(request->job, ""));
    if (!matches_find(call, &(job_filter_t){.ids = ids, .any_state = true}, true, &found)) {
        return false;
    }
    if (!found.matches) {
        return tell_retired(&telling, ids[0]);
    }
    tell_queued(&telling, found.matches);
    return true;
}
