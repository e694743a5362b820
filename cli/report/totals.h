// What the jobs of each user, account or the like add up to over a period.
#pragma once

#include "cli/history/entry.h"

// Something to group jobs by.
typedef struct {
    const char *name; // as --by takes it
    const char *heading;
    char *(*read)(const job_t *job);
} grouping_t;

// Adds those of a list with commas to a growing array.
bool groupings_add(const grouping_t ***groupings, const char *list, char **error);

// Time counts as far as it lies within the period. Products of a count and a time are in hours.
typedef struct {
    char **names; // one for each grouping
    int64_t jobs; // that ran; a task of an array is a job
    double cpu_hours;
    double gpu_hours;

    int64_t starts; // within the period
    int64_t wait_ms;
    int64_t longest_wait_ms;

    // Of the runs that have ended, since only their use is known.
    double ended_cpu_hours;
    double used_cpu_hours;
    double ended_gigabyte_hours; // of those that held memory
    double peak_gigabyte_hours;  // as if each had been at its peak throughout

    int64_t last_job_id;
} total_t;

typedef struct {
    const grouping_t **groupings;
    total_t overall;
    struct {
        char *key;
        total_t value;
    } * groups;
} totals_t;

// The fields that totals_add reads, for a history_query_t.
char **totals_needs(void);

// An entry_handler_t for a totals_t. The period is the outlook's. A job's attempts must come together.
void totals_add(void *totals, const entry_t *job);

// A growing array, with the most CPU hours first.
const total_t **totals_in_order(const totals_t *totals);
void totals_clear(totals_t *totals);
