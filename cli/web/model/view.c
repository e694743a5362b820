#include "cli/web/model/view.h"

view_t view_new(int64_t now_ms) {
    return (view_t){
        .history = history_new(now_ms),
        .trouble = text_copy("the cluster has not answered yet"),
        .lost_at_ms = now_ms,
        .revision = 1,
    };
}

void view_clear(view_t *view) {
    mirror_clear(&view->mirror);
    free(view->stream);
    survey_clear(&view->survey);
    turnover_clear(&view->turnover);
    history_destroy(&view->history);
    free(view->trouble);
}

static double share_of(int64_t part, int64_t whole) {
    return whole ? MIN(1, (double)part / (double)whole) : 0; // jobs may share a CPU
}

static resources_t surveyed_holdings(const survey_t *survey) {
    resources_t held = {0};
    EACH(row, survey->nodes.rows) {
        resources_add(&held, resources_held_on(row), 1);
    }
    return held;
}

static void note_level(view_t *view, int64_t now_ms) {
    const cluster_info_t *info = &view->survey.info;
    resources_t held = info->hides_jobs ? surveyed_holdings(&view->survey) : view->mirror.held;
    level_t level = {.known = !view->trouble};
    level.gauges[GAUGE_CPUS] = share_of(held.cpus, view->capacity.cpus);
    level.gauges[GAUGE_MEMORY] = share_of(held.memory_mb, view->capacity.memory_mb);
    level.gauges[GAUGE_GPUS] = share_of(held.gpus, view->capacity.gpus);
    level.gauges[GAUGE_RUNNING] = (double)(info->hides_jobs ? info->running_jobs : view->mirror.running);
    level.gauges[GAUGE_PENDING] = (double)(info->hides_jobs ? info->pending_jobs : view->mirror.pending);
    history_set(view->history, now_ms, level);
}

void view_start_over(view_t *view, mirror_t *jobs, const char *stream, int64_t sequence) {
    mirror_clear(&view->mirror);
    view->mirror = TAKE(*jobs);
    text_set(&view->stream, stream);
    view->sequence = sequence;
    view->needs_snapshot = false;
    view->layout_changes++;
    view->revision++;
}

static bool apply_to_job(view_t *view, const event_t *event, char **error) {
    AUTO_RECORD(job) record = {0};
    if (!record_unpack(job_type(), event->body, &record, error)) {
        return false;
    }
    int64_t id = record.id;
    mirror_put(&view->mirror, &record);
    const mirrored_job_t *job = mirror_find(&view->mirror, id);
    if (text_equal(event->header.topic, topic_name(TOPIC_JOB_STARTED))) {
        turnover_count_start(&view->turnover, mirrored_partition(job), &job->record);
    } else if (text_equal(event->header.topic, topic_name(TOPIC_JOB_ENDED))) {
        turnover_count_ends(&view->turnover, mirrored_partition(job), job->record.state, job->task_count);
    }
    return true;
}

bool view_apply(view_t *view, const event_t *event, int64_t now_ms, char **error) {
    const char *topic = event->header.topic;
    if (text_starts_with(topic, "job.") && !apply_to_job(view, event, error)) {
        return false;
    }
    view->layout_changes += !text_starts_with(topic, "job.") || view->survey.info.hides_jobs;
    view->sequence = event->header.sequence;
    view->revision++;
    note_level(view, now_ms);
    return true;
}

void view_pass_over(view_t *view, int64_t sequence) {
    if (sequence > view->sequence && view->survey.info.hides_jobs) {
        view->layout_changes++;
        view->revision++;
    }
    view->sequence = MAX(view->sequence, sequence);
}

void view_set_survey(view_t *view, survey_t *survey, int64_t now_ms) {
    if (view->survey.info.name && view->survey.info.hides_jobs != survey->info.hides_jobs) {
        mirror_clear(&view->mirror);
        view->needs_snapshot = true;
    }
    survey_clear(&view->survey);
    view->survey = TAKE(*survey);
    view->head_ahead_ms = view->survey.info.time_ms - now_ms;
    view->capacity = (resources_t){0};
    EACH(row, view->survey.nodes.rows) {
        resources_add(&view->capacity, resources_of_node(&row->node), 1);
    }
    EACH(row, view->survey.partitions.rows) {
        turnover_expect(&view->turnover, row->partition.name);
    }
    note_level(view, now_ms);
}

void view_set_trouble(view_t *view, const char *trouble, int64_t now_ms) {
    if (!text_equal(trouble, view->trouble)) {
        view->lost_at_ms = view->trouble ? view->lost_at_ms : now_ms;
        text_set(&view->trouble, trouble);
        view->revision++;
    }
    note_level(view, now_ms);
}

int64_t view_time_ms(const view_t *view, int64_t now_ms) {
    return (view->trouble ? view->lost_at_ms : now_ms) + view->head_ahead_ms;
}
