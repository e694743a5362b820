// What will be in use, and when: the ledgers' claims until their jobs' time is up, and the bookings made since.
// A node is worked out when it is first looked at, so an unused timeline costs nothing.
#pragma once

#include "controller/sched/bid.h"

// When its resources will be free at the latest. That lies ahead even for a job that is overdue.
int64_t job_leaves_at_ms(const cluster_t *cluster, const job_t *job);

// How long a job with this time limit is taken to run.
int64_t planned_length_ms(int64_t limit_minutes);

// What a claim keeps from others. A job that preemption has suspended keeps its CPUs for its return.
load_t claim_kept_load(const claim_t *claim, const job_t *job);

// A node's room from one moment until the next stretch begins.
typedef struct {
    int64_t from_ms;
    int64_t bookings_begun; // at that moment
    room_t room;
} stretch_t;

typedef struct {
    cluster_t *cluster;
    struct agenda *agendas; // for each node, by its position
    struct license_booking *licenses;
    struct clearances *clearances; // by a count of CPUs
    int64_t effort;                // grows with the work done
} timeline_t;

// Forgets everything, and can then be used again. It reads no node, so it can follow a change of layout.
void timeline_clear(timeline_t *timeline);

// Keeps what placement found for `span`, or gives that up again.
void timeline_book(timeline_t *timeline, span_t span, const portion_t *portions, const amount_t *licenses);
void timeline_cancel(timeline_t *timeline, span_t span, const portion_t *portions, const amount_t *licenses);

// To be called when a job has started, if the timeline is to be used further.
void timeline_note_start(timeline_t *timeline, const job_t *job);

bool timeline_has_bookings(const timeline_t *timeline, const node_entry_t *node);

// The stretch in which `time_ms` lies. Others follow it, up to one that begins at FOREVER_MS. They are good until the
// timeline changes.
const stretch_t *timeline_stretch_at(timeline_t *timeline, const node_entry_t *node, const partition_t *partition,
                                     int64_t time_ms);

// A node has fewer free CPUs than were asked about until this moment, and perhaps for longer.
typedef struct {
    int64_t time_ms;
    ptrdiff_t position;
} clearance_t;

// A growing array, soonest first, without the nodes that never have so many. It is good until the timeline is cleared.
const clearance_t *timeline_clearances(timeline_t *timeline, int64_t cpus);

// The most of a license that is booked at one moment of `span`.
int64_t timeline_booked_licenses(const timeline_t *timeline, const char *name, span_t span);
// When a booking of licenses next ends after `time_ms`; FOREVER_MS if none does.
int64_t timeline_next_license_return_ms(const timeline_t *timeline, int64_t time_ms);
