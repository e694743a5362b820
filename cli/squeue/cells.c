#include "cli/squeue/cells.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "cli/show/gres.h"
#include "cli/show/job.h"
#include "cli/show/time.h"
#include "cli/squeue/lines.h"
#include "common/limits.h"
#include "common/notation/index_set.h"
#include "common/notation/size.h"

// Sorts after every length of time.
#define ENDLESS INT64_MAX

static const job_row_t *row_of(const void *line) {
    return ((const queue_line_t *)line)->row;
}

static const queue_t *queue_of(const void *line) {
    return ((const queue_line_t *)line)->queue;
}

static int64_t task_of(const void *line) {
    return ((const queue_line_t *)line)->task;
}

static const char *text_member(const void *line, const column_t *column) {
    return *(char *const *)((const char *)row_of(line) + column->offset);
}

static int64_t number_member(const void *line, const column_t *column) {
    return *(const int64_t *)((const char *)row_of(line) + column->offset);
}

static char *format_time(int64_t time_ms) {
    return time_ms == ENDLESS ? text_copy("NONE") : show_time(time_ms, "N/A");
}

static char *format_seconds(int64_t seconds) {
    return seconds < 0 ? text_copy("INVALID") : duration_format_short(seconds == ENDLESS ? UNLIMITED : seconds);
}

static char *format_megabytes(int64_t megabytes) {
    return text_format("%" PRId64 "%s", megabytes, megabytes ? "M" : "");
}

static char *format_priority_fraction(int64_t priority) {
    return text_format("%.14f", (double)priority / UINT32_MAX);
}

static cell_t size_cell(const void *line, int64_t megabytes) {
    return cell_formatted(megabytes, queue_of(line)->options->no_convert ? format_megabytes : size_format_mb);
}

cell_t queue_read_text(const void *line, const column_t *column) {
    return cell_of_text(text_or(text_member(line, column), column->otherwise));
}

cell_t queue_read_number(const void *line, const column_t *column) {
    return cell_of_number(number_member(line, column));
}

cell_t queue_read_time(const void *line, const column_t *column) {
    return cell_formatted(number_member(line, column), format_time);
}

cell_t queue_read_seconds(const void *line, const column_t *column) {
    return cell_formatted(number_member(line, column), format_seconds);
}

cell_t queue_read_minutes(const void *line, const column_t *column) {
    int64_t minutes = number_member(line, column);
    return cell_formatted(minutes == UNLIMITED ? ENDLESS : duration_minutes_to_seconds(minutes), format_seconds);
}

cell_t queue_read_size(const void *line, const column_t *column) {
    return size_cell(line, number_member(line, column));
}

cell_t queue_read_job_id(const void *line, const column_t *column) {
    const job_t *job = &row_of(line)->job;
    if (!job->array.job_id) {
        return cell_of_number(job->id);
    }
    int64_t task = task_of(line);
    return cell_taking_text(task == NO_TASK ? show_range_id(&job->array) : show_task_id(job->array.job_id, task));
}

cell_t queue_read_batch_flag(const void *line, const column_t *column) {
    return cell_of_number(!row_of(line)->job.interactive);
}

cell_t queue_read_array_id(const void *line, const column_t *column) {
    return cell_of_number(queue_family_id(row_of(line)));
}

cell_t queue_read_task(const void *line, const column_t *column) {
    const array_part_t *array = &row_of(line)->job.array;
    if (!array->job_id) {
        return cell_of_text("N/A");
    }
    return task_of(line) == NO_TASK ? cell_taking_text(show_task_range(array)) : cell_of_number(task_of(line));
}

cell_t queue_read_partition(const void *line, const column_t *column) {
    const partition_t *partition = ((const queue_line_t *)line)->partition;
    return cell_of_text(partition ? partition->name : row_of(line)->partition);
}

cell_t queue_read_state(const void *line, const column_t *column) {
    return cell_of_text(job_state_name(row_of(line)->state));
}

cell_t queue_read_state_code(const void *line, const column_t *column) {
    return cell_of_text(job_state_code(row_of(line)->state));
}

cell_t queue_read_nodes_or_reason(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    job_state_t state = row->state;
    if (state == JOB_PENDING || state == JOB_FAILED || state == JOB_TIMEOUT || state == JOB_DEADLINE) {
        return cell_taking_text(text_format("(%s)", text_or(row->reason, "None")));
    }
    return cell_of_text(row->node_list);
}

cell_t queue_read_priority_fraction(const void *line, const column_t *column) {
    return cell_formatted(row_of(line)->priority, format_priority_fraction);
}

cell_t queue_read_time_left(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    int64_t limit_s = duration_minutes_to_seconds(row->job.request.time_limit_minutes);
    return cell_formatted(limit_s == UNLIMITED ? ENDLESS : limit_s - row->run_time_s, format_seconds);
}

cell_t queue_read_end_time(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    bool endless = row->start_time_ms && !row->end_time_ms && row->job.request.time_limit_minutes == UNLIMITED;
    return cell_formatted(endless ? ENDLESS : row->end_time_ms, format_time);
}

cell_t queue_read_pending_time(const void *line, const column_t *column) {
    const job_t *job = &row_of(line)->job;
    int64_t until_ms = job->start_time_ms ? job->start_time_ms : job->end_time_ms;
    if (row_of(line)->state == JOB_PENDING) {
        until_ms = queue_of(line)->cluster.time_ms;
    }
    return cell_of_number(MAX(0, until_ms / 1000 - job->submit_time_ms / 1000));
}

// A waiting job is judged afresh for every listing.
cell_t queue_read_evaluation_time(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    int64_t last_ms = MAX(row->job.submit_time_ms, row->job.start_time_ms);
    return cell_formatted(row->state == JOB_PENDING ? queue_of(line)->cluster.time_ms : last_ms, format_time);
}

cell_t queue_read_memory(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    return size_cell(line, row->memory_per_cpu_mb ? row->memory_per_cpu_mb : row->memory_mb);
}

cell_t queue_read_max_nodes(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    return cell_of_number(MAX(row->node_count, row->state == JOB_PENDING ? row->job.request.max_nodes : 0));
}

cell_t queue_read_cpus_per_task(const void *line, const column_t *column) {
    return cell_of_number(MAX(1, row_of(line)->job.request.cpus_per_task));
}

cell_t queue_read_sharing(const void *line, const column_t *column) {
    return cell_of_text(show_job_sharing(row_of(line)));
}

cell_t queue_read_tres(const void *line, const column_t *column) {
    return cell_taking_text(show_job_tres(row_of(line)));
}

cell_t queue_read_flag(const void *line, const column_t *column) {
    return cell_of_number(*((const bool *)row_of(line) + column->offset));
}

cell_t queue_read_wish(const void *line, const column_t *column) {
    return number_member(line, column) ? cell_of_number(number_member(line, column)) : cell_of_text(column->otherwise);
}

cell_t queue_read_layout(const void *line, const column_t *column) {
    const job_request_t *request = &row_of(line)->job.request;
    AUTO_FREE char *sockets = show_wish(request->min_sockets, "*");
    AUTO_FREE char *cores = show_wish(request->min_cores_per_socket, "*");
    AUTO_FREE char *threads = show_wish(request->threads_per_core, "*");
    return cell_taking_text(text_format("%s:%s:%s", sockets, cores, threads));
}

static cell_t cell_if_any(char *text) {
    return text ? cell_taking_text(text) : cell_of_text("N/A");
}

cell_t queue_read_gres(const void *line, const column_t *column) {
    return cell_if_any(show_gres_asked(text_member(line, column)));
}

cell_t queue_read_per_gpu(const void *line, const column_t *column) {
    return cell_if_any(show_per_gpu(number_member(line, column)));
}

cell_t queue_read_command(const void *line, const column_t *column) {
    char *command = show_job_command(&row_of(line)->job.request);
    return command ? cell_taking_text(command) : cell_of_text("(null)");
}

// As in Slurm, a pattern that the user gave is not filled in.
static cell_t path_cell(const job_row_t *row, const char *pattern) {
    if (text_is_empty(pattern)) {
        return cell_of_text(row->output_path);
    }
    if (pattern[0] == '/') {
        return cell_of_text(pattern);
    }
    return cell_taking_text(text_format("%s/%s", text_or(row->job.request.work_dir, ""), pattern));
}

cell_t queue_read_output(const void *line, const column_t *column) {
    return path_cell(row_of(line), row_of(line)->job.request.output);
}

cell_t queue_read_error_output(const void *line, const column_t *column) {
    const job_request_t *request = &row_of(line)->job.request;
    return path_cell(row_of(line), text_or(request->error_output, request->output));
}

cell_t queue_read_exit_status(const void *line, const column_t *column) {
    const job_t *job = &row_of(line)->job;
    return cell_of_number(W_EXITCODE(job->exit_code, job->exit_signal));
}

cell_t queue_read_requeue(const void *line, const column_t *column) {
    return cell_of_number(row_of(line)->job.request.requeue != PREFER_NO);
}

cell_t queue_read_cluster(const void *line, const column_t *column) {
    return cell_of_text(queue_of(line)->cluster.name);
}

// A range comes after its array's single tasks.
cell_t queue_rank_task(const void *line, const column_t *column) {
    return cell_of_number(task_of(line) == NO_TASK ? MAX_INDEX + 1 : task_of(line));
}

cell_t queue_rank_job_id(const void *line, const column_t *column) {
    return cell_of_number(queue_family_id(row_of(line)) * (MAX_INDEX + 2) + queue_rank_task(line, column).number);
}

cell_t queue_rank_host(const void *line, const column_t *column) {
    return cell_of_first_host(text_member(line, column));
}

// Under --priority the partition's tier counts first, as it does for the scheduler.
cell_t queue_rank_priority(const void *line, const column_t *column) {
    const partition_t *partition = ((const queue_line_t *)line)->partition;
    int64_t tier = partition ? partition->priority_tier : 0;
    return cell_of_number(tier * ((int64_t)UINT32_MAX + 1) + row_of(line)->priority);
}

// Jobs whose start is not known come last, oldest first.
cell_t queue_rank_start_time(const void *line, const column_t *column) {
    const job_row_t *row = row_of(line);
    return cell_of_number(row->start_time_ms ? row->start_time_ms : MAX_TIME_MS + queue_family_id(row));
}
