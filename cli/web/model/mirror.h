// A copy of the cluster's jobs, kept by events: every unfinished one, and the last MAX_WEB_FINISHED_JOBS to finish.
#pragma once

#include "cli/web/model/resources.h"
#include "common/protocol/job_facts.h"

typedef struct {
    job_t record;
    job_state_t state;  // as shown
    int64_t task_count; // more than 1 for a range of an array's tasks
    char *label;        // 7, 7_3 or 7_[1-5%2]
} mirrored_job_t;

typedef struct {
    int64_t key;
    mirrored_job_t *value;
} mirror_slot_t;

// Zeroed, it is empty.
typedef struct {
    mirror_slot_t *jobs;   // a hash map by id
    int64_t *finished_ids; // a ring, with the oldest at `oldest_finished`
    size_t oldest_finished;

    // Sums over `jobs`, in which each task of an array counts.
    resources_t held;
    int64_t running;
    int64_t pending;
} mirror_t;

// Visits each job, in no order, as `slot->value`.
#define EACH_MIRRORED(slot, mirror) \
    for (const mirror_slot_t *slot = (mirror)->jobs; slot && slot < (mirror)->jobs + hmlen((mirror)->jobs); slot++)

// Takes the record, which replaces any with its id.
void mirror_put(mirror_t *mirror, job_t *record);

// NULL if it is not here.
const mirrored_job_t *mirror_find(const mirror_t *mirror, int64_t id);

void mirror_clear(mirror_t *mirror);

// The one in which it runs or ran, or those that it asks for.
const char *mirrored_partition(const mirrored_job_t *job);
