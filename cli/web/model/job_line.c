#include "cli/web/model/job_line.h"

job_line_t job_line_of(const mirrored_job_t *job, int64_t time_ms) {
    const job_t *record = &job->record;
    bool has_limit_ahead = record->start_time_ms && !record->end_time_ms;
    return (job_line_t){
        .id = record->id,
        .array_id = record->array.job_id,
        .label = text_copy(job->label),
        .task_count = job->task_count,
        .name = text_copy(record->request.name),
        .user = text_copy(record->user),
        .account = text_copy(record->request.account),
        .qos = text_copy(record->request.qos),
        .partition = text_copy(mirrored_partition(job)),
        .state = job->state,
        .reason = text_copy(record->end_reason),
        .node_list = job_node_list(record, false),
        .node_count = arrlen(record->shares),
        .size = resources_given(record),
        .time_limit_minutes = record->request.time_limit_minutes,
        .submit_time_ms = record->submit_time_ms,
        .start_time_ms = record->start_time_ms,
        .end_time_ms = has_limit_ahead ? job_limit_time_ms(record, time_ms) : record->end_time_ms,
        .run_time_s = job_run_time_ms(record, time_ms) / MS_PER_S,
        .exit_code = record->exit_code,
        .exit_signal = record->exit_signal,
    };
}

void job_line_complete(job_line_t *line, const job_row_t *row) {
    text_set(&line->reason, row->reason);
    text_set(&line->node_list, row->planned_nodes);
    line->priority = row->priority;
    line->node_count = row->node_count;
    line->size = resources_of_tres(row->tres);
    line->start_time_ms = row->start_time_ms;
    line->end_time_ms = row->end_time_ms;
}

char **job_line_needed_fields(void) {
    return text_split("job.id state reason priority node_count planned_nodes tres start_time_ms end_time_ms", " ");
}

static queue_stage_t stage_of(const mirrored_job_t *job) {
    if (job->state == JOB_PENDING) {
        return QUEUE_STAGE_WAITING;
    }
    return job_state_is_final(job->state) ? QUEUE_STAGE_FINISHED : QUEUE_STAGE_ACTIVE;
}

static bool is_chosen(const mirrored_job_t *job, const job_choice_t *choice) {
    queue_stage_t stage = stage_of(job);
    bool in_stage = choice->stage == stage || choice->stage == QUEUE_STAGE_ANY ||
                    (choice->stage == QUEUE_STAGE_UNFINISHED && stage != QUEUE_STAGE_FINISHED);
    return in_stage && job->record.id > choice->after_id && search_matches(choice->search, job);
}

// Lower ranks go first, and ids break ties.
static int64_t rank_of(const mirrored_job_t *job, job_order_t order) {
    switch (order) {
    case ORDER_ID:
        break;
    case ORDER_NEWEST:
        return -job->record.id;
    case ORDER_QUEUE:
        return stage_of(job) == QUEUE_STAGE_ACTIVE ? -job->record.start_time_ms : 0;
    case ORDER_SIZE:
        return -resources_given(&job->record).cpus;
    case ORDER_ENDED:
        return -job->record.end_time_ms;
    }
    return 0;
}

typedef struct {
    int64_t rank;
    int64_t id;
    const mirrored_job_t *job;
} ranked_t;

static int compare_ranked(const void *first, const void *second) {
    const ranked_t *a = first;
    const ranked_t *b = second;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->id, b->id);
}

const mirrored_job_t **jobs_choose(const mirror_t *mirror, const job_choice_t *choice) {
    AUTO_ARRAY ranked_t *ranking = NULL;
    EACH_MIRRORED(slot, mirror) {
        if (is_chosen(slot->value, choice)) {
            arrput(ranking, ((ranked_t){rank_of(slot->value, choice->order), slot->key, slot->value}));
        }
    }
    array_sort(ranking, compare_ranked);
    const mirrored_job_t **jobs = NULL;
    EACH(ranked, ranking) {
        arrput(jobs, ranked->job);
    }
    return jobs;
}
