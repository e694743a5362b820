// Finding the jobs that a filter names, and acting on each.
#pragma once

#include "common/notation/index_set.h"
#include "controller/requests/call.h"

// A filter, which it borrows, made quick to test. Its ids are left out.
typedef struct {
    const job_filter_t *filter;
    unsigned states; // a bit for each
    char **nodes;    // sorted
} criteria_t;

bool criteria_prepare(call_t *call, const job_filter_t *filter, bool any_state, criteria_t *criteria);
bool criteria_are_met(const call_t *call, const criteria_t *criteria, const job_t *job);
void criteria_clear(criteria_t *criteria);

typedef struct {
    job_entry_t *job;
    index_set_t tasks; // if not empty, the filter names just these of the record's tasks
    bool named;        // by an id that means this record, rather than with its array or by another field
} match_t;

typedef struct {
    match_t *matches; // by id
    char **unknown_ids;
    bool some_job_is_known; // an id's number is in the queue, even if the task after it is not
} matches_t;

#define AUTO_MATCHES AUTO(matches_clear) matches_t

// With `ids_find_any_state`, a filter that has ids and names no states takes finished jobs too.
bool matches_find(call_t *call, const job_filter_t *filter, bool ids_find_any_state, matches_t *found);
void matches_clear(matches_t *found);

typedef struct {
    problem_code_t refusal_to_others; // what Slurm tells those who do not own the job
    // Whether it can be done to this record.
    bool (*check)(call_t *call, const job_entry_t *job, const void *request, problem_t *problem);
    // Does it, and announces any change. If only some of a record's tasks were named, `job` is a new record for those,
    // which it must announce.
    void (*apply)(call_t *call, job_entry_t *job, const void *request);
    bool is_open_to_coordinators; // of the job's account
} action_t;

// Fails only if the filter is bad. A task that has finished is passed over in silence while others of its array have
// not.
bool act_on_jobs(call_t *call, const job_filter_t *filter, const action_t *action, const void *request,
                 job_outcome_t *outcome);
