// Reservations: whose they are, when they hold, and what becomes of their jobs when they end.
#pragma once

#include "controller/state/cluster.h"

// From one moment up to, but not including, another.
typedef struct {
    int64_t from_ms;
    int64_t until_ms;
} span_t;

#define FOREVER_MS (INT64_MAX / 2)

static inline bool spans_overlap(span_t a, span_t b) {
    return a.from_ms < b.until_ms && b.from_ms < a.until_ms;
}

struct reservation_entry {
    reservation_t record;
    node_entry_t **nodes;
    span_t *occurrences; // in order; past MAX_OCCURRENCES, one that never ends stands for the rest
    bool active;
};

// NULL if there is none.
reservation_entry_t *reservation_find(const cluster_t *cluster, const char *name);

// Takes what `record` holds.
reservation_entry_t *reservation_add(cluster_t *cluster, reservation_t *record);

// Creates or replaces the reservation of that name, taking what `record` holds.
void reservation_set(cluster_t *cluster, reservation_t *record);
void reservation_delete(cluster_t *cluster, reservation_entry_t *reservation);

// Growing arrays. Names that are no node's are passed over.
node_entry_t **reservation_find_nodes(cluster_t *cluster, const reservation_t *record);
span_t *reservation_occurrences(const reservation_t *record);

void reservations_gather_nodes(cluster_t *cluster);
void reservations_clear(cluster_t *cluster);

bool reservation_admits(const cluster_t *cluster, const reservation_t *record, const job_t *job);

// Whether the job runs in it, or waits and names it.
bool reservation_is_used_by(const reservation_t *record, const job_t *job);

// The ways in which a waiting job may start, as a growing array: the reservations that it names and may use; or the
// magnetic ones that it may use, and then NULL.
reservation_entry_t **reservations_of_job(const cluster_t *cluster, const job_t *job);

// What keeps a job of the reservation `own`, which may be NULL, off the node during `span`: another reservation, or
// `own` itself if it lacks the node or the span's beginning. NULL if nothing does.
const reservation_entry_t *reservation_in_the_way(const node_entry_t *node, const reservation_entry_t *own,
                                                  span_t span);

// When a job that starts in it at `start_ms` will be stopped; FOREVER_MS if never, or if it is NULL.
int64_t reservation_cutoff_ms(const cluster_t *cluster, const reservation_entry_t *reservation, int64_t start_ms);

// When one of the node's reservations next begins or ends after `time_ms`; FOREVER_MS if none does.
int64_t reservations_next_change_ms(const node_entry_t *node, int64_t time_ms);

// Opens and closes those that are due, and says when to do so next; 0 for never.

void reservations_review(cluster_t *cluster);
int64_t reservations_next_alarm_ms(const cluster_t *cluster);
