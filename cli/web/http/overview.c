// /metrics, /api/summary, /api/history and /api/partitions
#include "cli/web/http/routes.h"
#include "cli/web/model/census.h"
#include "cli/web/model/metrics.h"
#include "common/host/clock.h"

enum { SUMMARY_PATIENCE_MS = 5000, LISTED_GROUPS = 10, HISTORY_POINTS = 300, DEFAULT_HISTORY_S = 3600 };

response_t *serve_metrics(http_request_t *request) {
    AUTO_VIEW *view = monitor_look(request->monitor);
    return respond_text("text/plain; version=0.0.4; charset=utf-8", metrics_format(view, clock_steady_ms()));
}

static json_t *first_groups(const census_group_t *groups) {
    json_t *list = memory_check(json_array());
    EACH_ON_PAGE(group, groups, (page_t){.limit = LISTED_GROUPS}) {
        json_array_append_new(list, record_to_json(census_group_type(), group));
    }
    return list;
}

response_t *serve_summary(http_request_t *request) {
    int64_t seen_revision = 0;
    if (!request_integer(request, "after", 0, INT64_MAX, &seen_revision)) {
        return NULL;
    }
    monitor_await_change(request->monitor, seen_revision, SUMMARY_PATIENCE_MS);
    AUTO_VIEW *view = monitor_look(request->monitor);
    int64_t time_ms = view_time_ms(view, clock_steady_ms());
    AUTO_RECORD(census) census = census_take(view, time_ms);
    return respond_json(json_pack(
        "{sI sb sI so sI so so so so so}", "revision", (json_int_t)view->revision, "hides_jobs",
        view->survey.info.hides_jobs, "seq", (json_int_t)view->sequence, "stream", text_to_json(view->stream),
        "time_ms", (json_int_t)(view->stream ? time_ms : 0), "trouble", text_to_json(view->trouble), "version",
        text_to_json(view->survey.info.version), "cluster", record_to_json(census_group_type(), census.cluster),
        "users", first_groups(census.users), "accounts", first_groups(census.accounts)));
}

static json_t *point_to_json(level_t level, int64_t time_ms) {
    static const char *const names[GAUGE_COUNT] = {[GAUGE_CPUS] = "cpus",
                                                   [GAUGE_MEMORY] = "memory",
                                                   [GAUGE_GPUS] = "gpus",
                                                   [GAUGE_RUNNING] = "running",
                                                   [GAUGE_PENDING] = "pending"};
    json_t *point = memory_check(json_pack("{sI}", "time_ms", (json_int_t)time_ms));
    for (gauge_t gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        json_object_set_new(point, names[gauge], level.known ? json_real(level.gauges[gauge]) : json_null());
    }
    return point;
}

// Points begin at multiples of their step, so that those already drawn keep their values.
response_t *serve_history(http_request_t *request) {
    int64_t seconds = DEFAULT_HISTORY_S;
    if (!request_integer(request, "seconds", 1, HISTORY_MS / MS_PER_S, &seconds)) {
        return NULL;
    }
    AUTO_VIEW *view = monitor_look(request->monitor);
    int64_t now_ms = clock_steady_ms();
    int64_t from_ms = MAX(now_ms - seconds * MS_PER_S, history_start_ms(view->history));
    int64_t step_ms = roundup(MAX(1, (now_ms - from_ms) / HISTORY_POINTS), HISTORY_SLICE_MS);
    json_t *points = memory_check(json_array());
    for (int64_t at_ms = from_ms - from_ms % step_ms; at_ms < now_ms; at_ms += step_ms) {
        level_t level = history_mean(view->history, at_ms, at_ms + step_ms);
        json_array_append_new(points, point_to_json(level, at_ms + view->head_ahead_ms));
    }
    return respond_json(json_pack("{sI so}", "step_ms", (json_int_t)step_ms, "points", points));
}

response_t *serve_partitions(http_request_t *request) {
    page_t page;
    if (!request_page(request, &page)) {
        return NULL;
    }
    AUTO_VIEW *view = monitor_look(request->monitor);
    AUTO_RECORD(census) census = census_take(view, view_time_ms(view, clock_steady_ms()));
    const partition_row_t *rows = view->survey.partitions.rows;
    json_t *items = memory_check(json_array());
    EACH_ON_PAGE(row, rows, page) {
        json_t *item = record_to_json(census_group_type(), &census.partitions[row - rows]);
        json_object_set_new(item, "node_list", text_to_json(row->node_list));
        json_object_set_new(item, "partition", record_to_json(partition_type(), &row->partition));
        json_array_append_new(items, item);
    }
    return respond_page("partitions", items, page, arrlen(rows), view->sequence);
}
