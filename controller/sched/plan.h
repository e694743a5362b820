// The plan of the future: when and where each of the first waiting jobs will start at the latest, each placed around
// those before it. Backfill, expected starts and `jitney why` all read this one plan.
//
// It is worked out only as far as someone needs it, and kept until something spoils it.
#pragma once

#include "controller/sched/procession.h"
#include "controller/sched/slot.h"

enum { USUAL_PLAN_DEPTH = 500 };

typedef struct {
    slot_t slot; // it has no portions if the job never fits
    const partition_t *partition;
    amount_t *licenses;
    bool booked; // the timeline keeps the slot for it
} booking_t;

typedef struct {
    int64_t key;      // a job's id
    booking_t *value; // for a range, one for each of its first tasks
} job_bookings_t;

typedef struct plan {
    timeline_t timeline;
    queue_t *queue;
    job_bookings_t *by_job;
    int64_t count;
    int64_t last_job_id;
    rank_t frontier; // of the last ticket that was looked at, if `begun`
    bool begun;
    int64_t soonest_ms; // of its starts, or 0
    bool spoilt;

    procession_t procession;
    bool procession_is_good;
    struct plan_count *counts; // for the bf_max_job_ limits

    // The slots of earlier editions. A job keeps those nodes unless it can start sooner: on others it might take the
    // room of the jobs that were planned, or let in, around it.
    struct pins *pins;

    const struct plan *original; // set in a variant, with
    const job_entry_t *absent;   // the job that it leaves out
} plan_t;

void plan_init(plan_t *plan, cluster_t *cluster, queue_t *queue);
// It reads no node, partition or line. The plan can be used again.
void plan_clear(plan_t *plan);

// The plan as it would be if the job were not waiting. It must be cleared before the cluster changes.
plan_t plan_without(const plan_t *plan, const job_entry_t *job);

// Starts a new edition if this one is spoilt or has been overtaken by the clock, and says whether it did.
bool plan_refresh(plan_t *plan);

// To be called when a job has been seated anew or unseated. Spoils the plan if that bears on it.
void plan_note_job(plan_t *plan, const job_entry_t *job);

// Plans the jobs that go before `rank`, or all within the depth if that is NULL. Returns false if it stopped because
// the timeline's effort reached `effort_limit`.
bool plan_extend(plan_t *plan, const rank_t *rank, int64_t effort_limit);

// The job's booking, or that of a range's first task, planning as far as that takes. NULL if it has none.
const booking_t *plan_booking_of(plan_t *plan, const job_entry_t *job);

// The slot that one more job would get after those that are planned so far.
slot_t plan_next_slot(plan_t *plan, const bid_t *bid, int64_t not_before_ms);

// A job is tried without its own booking. Then that is either put back, or dropped because the job has started.
void plan_lift(plan_t *plan, int64_t job_id);
void plan_put_back(plan_t *plan, int64_t job_id);
void plan_drop(plan_t *plan, int64_t job_id);

// Where the job was planned, if its time has come; else NULL.
const slot_t *plan_slot_due(const plan_t *plan, int64_t job_id);

// Whether the job has a booking, or had one in an earlier edition.
bool plan_knows(const plan_t *plan, int64_t job_id);
