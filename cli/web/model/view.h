// All that `jitney web` knows of the cluster. Nothing in model/ touches a socket, a lock or a clock: `now_ms` is the
// caller's steady clock.
#pragma once

#include "cli/web/model/history.h"
#include "cli/web/model/mirror.h"
#include "cli/web/model/turnover.h"
#include "common/protocol/event.h"
#include "common/protocol/partition.h"
#include "common/protocol/statistics.h"

// What makes no event, and so is asked for. Its size does not depend on the queue's.
#define SURVEY_FIELDS(F)                                                              \
    F(RECORD(cluster_info), info, "Its name and its clock")                           \
    F(RECORD(node_listing), nodes, "Whether each responds, its load, its partitions") \
    F(RECORD(statistics), statistics, "The scheduler's")                              \
    F(RECORD(partition_listing), partitions, "With their nodes")
RECORD_TYPE(survey, SURVEY_FIELDS);

typedef struct {
    mirror_t mirror;
    char *stream;
    int64_t sequence; // of the last event that the mirror has had

    survey_t survey;
    resources_t capacity;
    int64_t head_ahead_ms;  // of the steady clock
    int64_t layout_changes; // counts the events after which a survey is out of date

    turnover_t turnover;
    history_t *history;

    char *trouble; // why the cluster is lost; NULL while it is not
    int64_t lost_at_ms;

    bool needs_snapshot; // PrivateData has changed which jobs may be seen

    int64_t revision; // grows with each change to the jobs, the layout or the trouble
} view_t;

// It starts empty and lost.
view_t view_new(int64_t now_ms);
void view_clear(view_t *view);

// Takes `jobs`, which were the cluster's after event `sequence`.
void view_start_over(view_t *view, mirror_t *jobs, const char *stream, int64_t sequence);
// Fails if the event's body cannot be read.
bool view_apply(view_t *view, const event_t *event, int64_t now_ms, char **error);
// Notes that the events up to `sequence` were not for this view. They may have been about hidden jobs.
void view_pass_over(view_t *view, int64_t sequence);
// Takes `survey`.
void view_set_survey(view_t *view, survey_t *survey, int64_t now_ms);
// NULL says that all is well. Call it at least every HISTORY_SLICE_MS, as it also brings the history up to date.
void view_set_trouble(view_t *view, const char *trouble, int64_t now_ms);

// The time on the head's clock. It stands still while the cluster is lost, and so do jobs' run times.
int64_t view_time_ms(const view_t *view, int64_t now_ms);
