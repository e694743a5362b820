// The options by which sacct and `jitney report` choose jobs.
#pragma once

#include "cli/table/ruled.h"
#include "common/protocol/history.h"

// The handlers below take a target that begins with this.
typedef struct {
    ruled_style_t style;
    history_filter_t filter;
    bool all_users;
    bool has_end;
} choice_t;

// They set the member of history_filter_t that the row's offset points to.
#define FILTER_AT(member) .offset = offsetof(choice_t, filter.member)
option_handler_t filter_add_users, filter_add_groups, filter_add_states, filter_add_numbers, filter_set_range,
    filter_set_minutes, filter_set_start, filter_set_end;

// Fails if the period ends before it starts.
bool filter_check_period(const history_filter_t *filter, int64_t now_ms, char **error);

void choice_clear(choice_t *choice);
