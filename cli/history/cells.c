#include "cli/history/cells.h"

#include <inttypes.h>
#include <string.h>

#include "cli/history/usage_cells.h"
#include "cli/show/job.h"
#include "cli/show/time.h"
#include "common/protocol/job_facts.h"
#include "common/protocol/tres.h"

#define BLANK ((cell_t){0})

enum { S_PER_MINUTE = 60, MS_PER_HOUR = 60 * MS_PER_MINUTE };

static const job_t *job_of(const entry_t *entry) {
    return &entry->row->job;
}

static bool is_step(const entry_t *entry) {
    return entry->step;
}

static const void *member_of(const entry_t *entry, const column_t *column) {
    return (const char *)entry->row + column->offset;
}

cell_t history_read_text(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(*(char *const *)member_of(row, column));
}

cell_t history_read_shared_number(const void *row, const column_t *column) {
    return cell_of_number(*(const int64_t *)member_of(row, column));
}

cell_t history_read_number(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : history_read_shared_number(row, column);
}

cell_t history_read_constant(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(column->otherwise);
}

cell_t history_read_id(const void *row, const column_t *column) {
    return cell_taking_text(entry_id(row));
}

cell_t history_read_raw_id(const void *row, const column_t *column) {
    const entry_t *entry = row;
    AUTO_FREE char *step = entry->step ? step_number_text(entry->step->number) : NULL;
    return cell_taking_text(text_format("%" PRId64 "%s%s", job_of(entry)->id, step ? "." : "", text_or(step, "")));
}

cell_t history_read_name(const void *row, const column_t *column) {
    const entry_t *entry = row;
    return cell_of_text(entry->step ? entry->step->request.name : job_of(entry)->request.name);
}

cell_t history_read_account(const void *row, const column_t *column) {
    return cell_of_text(history_account(job_of(row)));
}

cell_t history_read_qos(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(history_qos(job_of(row)));
}

cell_t history_read_partition(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(history_partition(job_of(row)));
}

cell_t history_read_reservation(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(history_reservation(job_of(row)));
}

cell_t history_read_cluster(const void *row, const column_t *column) {
    return cell_of_text(((const entry_t *)row)->outlook->cluster);
}

// Of a step only the command is kept, and not srun's options.
cell_t history_read_command_line(const void *row, const column_t *column) {
    const entry_t *entry = row;
    if (!entry->step) {
        return cell_of_text(entry->row->command_line);
    }
    AUTO_FREE char *command = show_job_command(&entry->step->request);
    return command ? cell_taking_text(text_format("srun %s", command)) : BLANK;
}

cell_t history_read_state(const void *row, const column_t *column) {
    const job_t *job = job_of(row);
    const char *state = entry_state(row);
    if (!is_step(row) && job->cancel_requested && text_equal(state, job_state_name(JOB_CANCELLED))) {
        return cell_taking_text(text_format("%s by %" PRId64, state, job->cancel_uid));
    }
    return cell_of_text(state);
}

static cell_t cell_of_ending(ending_t ending) {
    return cell_taking_text(text_format("%" PRId64 ":%" PRId64, ending.code, ending.signal));
}

cell_t history_read_exit_code(const void *row, const column_t *column) {
    return cell_of_ending(entry_ending(row));
}

cell_t history_read_derived_exit_code(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_ending(entry_derived_ending(row));
}

cell_t history_read_flags(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_text(history_flag(job_of(row)));
}

cell_t history_read_count(const void *row, const column_t *column) {
    return cell_of_number(entry_count(row, column->otherwise));
}

cell_t history_read_allocated_count(const void *row, const column_t *column) {
    const entry_t *entry = row;
    return entry->step || entry->row->allocated ? history_read_count(row, column) : cell_of_number(0);
}

cell_t history_read_requested_count(const void *row, const column_t *column) {
    const entry_t *entry = row;
    return entry->step ? history_read_count(row, column)
                       : cell_of_number(amounts_count(entry->row->requested, column->otherwise, NULL));
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static cell_t cell_of_tres(const entry_t *entry, const amount_t *tres) {
    AUTO_TEXTS char **parts = NULL;
    EACH(amount, tres) {
        AUTO_FREE char *count = text_equal(amount->name, TRES_MEMORY) ? history_size(entry->outlook, amount->count, 'M')
                                                                      : text_format("%" PRId64, amount->count);
        arrput(parts, text_format("%s=%s", amount->name, count));
    }
    array_sort(parts, compare_texts);
    return cell_taking_text(texts_join(parts, ","));
}

cell_t history_read_tres(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_tres(row, *(amount_t *const *)member_of(row, column));
}

cell_t history_read_allocated(const void *row, const column_t *column) {
    AUTO_AMOUNTS *tres = entry_allocated(row);
    return cell_of_tres(row, tres);
}

cell_t history_read_requested_memory(const void *row, const column_t *column) {
    const entry_t *entry = row;
    int64_t megabytes = amounts_count(entry->row->requested, TRES_MEMORY, NULL);
    return entry->step ? BLANK : cell_taking_text(history_size(entry->outlook, megabytes, 'M'));
}

cell_t history_read_nodes(const void *row, const column_t *column) {
    const entry_t *entry = row;
    return entry->step ? cell_taking_text(step_node_list(entry->step))
                       : cell_of_text(text_or(entry->row->node_list, NO_NODES));
}

cell_t history_read_tasks(const void *row, const column_t *column) {
    return is_step(row) ? cell_of_number(step_task_count(((const entry_t *)row)->step)) : BLANK;
}

cell_t history_read_layout(const void *row, const column_t *column) {
    return is_step(row) ? cell_of_text(entry_layout(row)) : BLANK;
}

static cell_t cell_of_time(int64_t time_ms) {
    return cell_taking_text(show_time(time_ms, "Unknown"));
}

cell_t history_read_submit(const void *row, const column_t *column) {
    const entry_t *entry = row;
    return cell_of_time(entry->step ? entry->step->start_time_ms : job_of(entry)->submit_time_ms);
}

cell_t history_read_eligible(const void *row, const column_t *column) {
    return is_step(row) ? history_read_submit(row, column) : cell_of_time(history_eligible_time_ms(job_of(row)));
}

cell_t history_read_start(const void *row, const column_t *column) {
    return cell_of_time(entry_start_ms(row));
}

cell_t history_read_end(const void *row, const column_t *column) {
    return cell_of_time(entry_end_ms(row));
}

// Under an hour, the milliseconds take the place of the hours.
static char *format_cpu_time(int64_t ms) {
    if (ms >= MS_PER_HOUR || ms % MS_PER_S == 0) {
        return duration_format_full(ms / MS_PER_S);
    }
    return text_format("%02" PRId64 ":%02" PRId64 ".%03" PRId64, ms / MS_PER_MINUTE, ms / MS_PER_S % S_PER_MINUTE,
                       ms % MS_PER_S);
}

cell_t history_read_total_cpu(const void *row, const column_t *column) {
    return cell_formatted(entry_cpu_ms(row), format_cpu_time);
}

cell_t history_read_user_cpu(const void *row, const column_t *column) {
    return cell_formatted(entry_usage(row).user_cpu_ms, format_cpu_time);
}

cell_t history_read_system_cpu(const void *row, const column_t *column) {
    return cell_formatted(entry_usage(row).system_cpu_ms, format_cpu_time);
}

static cell_t cell_of_seconds(int64_t seconds, const column_t *column) {
    return column->role == RAW ? cell_of_number(seconds) : cell_formatted(seconds, duration_format_full);
}

cell_t history_read_elapsed(const void *row, const column_t *column) {
    return cell_of_seconds(entry_elapsed_s(row), column);
}

cell_t history_read_suspended(const void *row, const column_t *column) {
    return cell_of_seconds(entry_suspended_ms(row) / MS_PER_S, column);
}

cell_t history_read_cpu_time(const void *row, const column_t *column) {
    return cell_of_seconds(entry_elapsed_s(row) * entry_count(row, TRES_CPU), column);
}

cell_t history_read_wait(const void *row, const column_t *column) {
    return is_step(row) ? BLANK : cell_of_seconds(entry_wait_ms(row) / MS_PER_S, column);
}

cell_t history_read_cpu_wait(const void *row, const column_t *column) {
    const entry_t *entry = row;
    int64_t cpus = amounts_count(entry->row->requested, TRES_CPU, NULL);
    return entry->step ? BLANK : cell_of_seconds(entry_wait_ms(entry) / MS_PER_S * cpus, column);
}

cell_t history_read_time_limit(const void *row, const column_t *column) {
    const entry_t *entry = row;
    int64_t minutes = job_of(entry)->request.time_limit_minutes;
    if (entry->step || entry->row->has_partition_limit) {
        return entry->step ? BLANK : cell_of_text("Partition_Limit");
    }
    return column->role == RAW && minutes != UNLIMITED
               ? cell_of_number(minutes)
               : cell_formatted(duration_minutes_to_seconds(minutes), duration_format_full);
}
