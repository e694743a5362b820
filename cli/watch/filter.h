// The filters that are finer than a topic. They run in the subscriber, so that it still sees every number go by.
#pragma once

#include "cli/job/names.h"
#include "common/protocol/event.h"

// An event must pass each list that is not empty.
typedef struct {
    job_name_t *jobs;
    int64_t *uids;
    char **partitions;
} event_filter_t;

void event_filter_clear(event_filter_t *filter);

// Adds to `uids`, from names or numbers with commas.
bool event_filter_add_users(event_filter_t *filter, const char *list, char **error);

// The end of a snapshot always passes.
bool event_filter_passes(const event_filter_t *filter, const event_body_t *body);
