// How the columns of sacct and sstat read an entry_t. What only a job has is blank for a step, and the reverse.
#pragma once

#include "cli/table/column.h"

// These show the member of history_row_t that the column's offset points to.
column_reader_t history_read_text, history_read_number, history_read_shared_number, history_read_tres;
// The column's `otherwise`, for a job.
column_reader_t history_read_constant;

column_reader_t history_read_id, history_read_raw_id, history_read_name, history_read_account, history_read_qos,
    history_read_partition, history_read_reservation, history_read_cluster, history_read_command_line;
column_reader_t history_read_state, history_read_exit_code, history_read_derived_exit_code, history_read_flags;

// The count of the resource that the column's `otherwise` names.
column_reader_t history_read_count, history_read_allocated_count, history_read_requested_count;
column_reader_t history_read_allocated, history_read_requested_memory, history_read_nodes, history_read_tasks,
    history_read_layout;

column_reader_t history_read_submit, history_read_eligible, history_read_start, history_read_end;
column_reader_t history_read_total_cpu, history_read_user_cpu, history_read_system_cpu;

// With the role RAW, these give a bare number.
enum { RAW = 1 };
column_reader_t history_read_elapsed, history_read_suspended, history_read_cpu_time, history_read_wait,
    history_read_cpu_wait, history_read_time_limit;
