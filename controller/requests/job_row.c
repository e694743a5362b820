#include "controller/requests/job_row.h"

#include <string.h>

#include "common/protocol/tres.h"
#include "controller/sched/reason.h"
#include "controller/state/billing.h"
#include "controller/state/dependency_text.h"
#include "controller/state/file_pattern.h"
#include "controller/state/review.h"

static void add_request(const cluster_t *cluster, job_row_t *row, bool with_tres) {
    const job_t *job = &row->job;
    row->partition = text_copy(text_or(job->partition, job->request.partition));
    AUTO_FREE char *first = text_copy_part(row->partition, strcspn(text_or(row->partition, ""), ","));
    const partition_entry_t *partition = partition_find(cluster, first);
    demand_t demand = demand_of(cluster, &job->request, partition ? &partition->story.current : NULL);
    row->node_count = demand.min_nodes;
    row->cpu_count = demand_cpu_count(&demand);
    row->task_count = demand_task_count(&demand);
    row->total_memory_mb = demand_memory_mb(&demand);
    row->min_cpus_per_node = demand.min_cpus_per_node;
    row->memory_mb = demand.all_memory ? 0 : demand.memory_mb;
    row->memory_per_cpu_mb = demand.memory_per_cpu_mb;
    row->exclusive = demand.exclusive;
    row->sharing = demand.sharing;
    if (!with_tres) {
        return;
    }
    row->tres = job->shares ? job_allocated_tres(job) : demand_tres(&demand);
    if (!job->shares) {
        billing_add(cluster, partition ? &partition->story.current : NULL, &row->tres);
    }
}

static void add_allocation(job_row_t *row) {
    const job_t *job = &row->job;
    row->node_list = job_node_list(job, row->state == JOB_COMPLETING);
    row->batch_host = text_copy(job->shares[0].node);
    row->node_count = arrlen(job->shares);
    row->cpu_count = row->task_count = row->total_memory_mb = 0;
    EACH(share, job->shares) {
        row->cpu_count += arrlen(share->cpus);
        row->task_count += share->tasks;
        row->total_memory_mb += share->memory_mb;
    }
}

static void add_times(job_row_t *row, int64_t now_ms) {
    const job_t *job = &row->job;
    int64_t begin_ms =
        job->state == JOB_PENDING && job->request.begin_time_ms > now_ms ? job->request.begin_time_ms : 0;
    row->run_time_s = job_run_time_ms(job, now_ms) / MS_PER_S;
    row->accrue_time_ms = begin_ms ? begin_ms : job->eligible_time_ms;
    row->start_time_ms = job->start_time_ms ? job->start_time_ms : begin_ms;
    row->end_time_ms = job->end_time_ms ? job->end_time_ms : job->stop_time_ms;
    row->end_time_ms = row->end_time_ms ? row->end_time_ms : job->grace_end_ms;
    if (!row->end_time_ms && job->start_time_ms) {
        row->end_time_ms = job_limit_time_ms(job, now_ms);
    } else if (!row->end_time_ms && begin_ms && job->request.time_limit_minutes != UNLIMITED) {
        row->end_time_ms = begin_ms + job->request.time_limit_minutes * MS_PER_MINUTE;
    }
}

job_row_t job_row_of(scheduler_t *scheduler, const match_t *match, const job_t *job, row_extras_t extras) {
    const cluster_t *cluster = scheduler->cluster;
    job_row_t row = {
        .job = *job,
        .state = job_shown_state(job),
        .reason = job_reason(scheduler, match->job),
        .priority = job_priority(cluster, job),
        .dependency = dependencies_format(job),
        .reservation = text_copy(text_or(job->reservation, job->request.reservation)),
    };
    row.job.array.tasks = match->tasks.runs ? index_set_format(&match->tasks) : text_copy(job->array.tasks);
    add_request(cluster, &row, extras.tres);
    if (job->shares) {
        add_allocation(&row);
    }
    add_times(&row, cluster->now_ms);
    row.eligible_time_ms = match->job->phase == PHASE_WAITING && job_is_throttled(match->job) ? 0 : row.accrue_time_ms;
    if (extras.paths) {
        row.input_path = job_input_path(&row.job);
        row.output_path = job_output_path(&row.job);
        row.error_path = job_error_path(&row.job);
    }
    return row;
}

void job_row_add_plan(scheduler_t *scheduler, const match_t *match, job_row_t *row) {
    const booking_t *booking = match->job->tickets ? plan_booking_of(&scheduler->plan, match->job) : NULL;
    if (booking) {
        row->start_time_ms = booking->slot.span.from_ms;
        row->end_time_ms = row->job.request.time_limit_minutes == UNLIMITED ? 0 : booking->slot.span.until_ms;
        row->planned_nodes = portions_node_list(booking->slot.portions);
    }
}

void job_row_release(job_row_t *row) {
    free(row->job.array.tasks);
    EACH_FIELD(field, job_row_type()) {
        if (field->offset != offsetof(job_row_t, job) && field_may_own(field, row)) {
            field_release(field, row);
        }
    }
}
