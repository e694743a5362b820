// How squeue's columns read a queue_line_t.
#pragma once

#include "cli/table/column.h"

// These show the member of job_row_t that the column's offset points to.
column_reader_t queue_read_text; // or the column's `otherwise`
column_reader_t queue_read_number;
column_reader_t queue_read_time;
column_reader_t queue_read_seconds;
column_reader_t queue_read_minutes;
column_reader_t queue_read_size;

column_reader_t queue_read_job_id;
column_reader_t queue_read_array_id;
column_reader_t queue_read_batch_flag;
column_reader_t queue_read_task;
column_reader_t queue_read_partition;
column_reader_t queue_read_state;
column_reader_t queue_read_state_code;
column_reader_t queue_read_nodes_or_reason;
column_reader_t queue_read_priority_fraction;
column_reader_t queue_read_time_left;
column_reader_t queue_read_end_time;
column_reader_t queue_read_pending_time;
column_reader_t queue_read_evaluation_time;
column_reader_t queue_read_memory;
column_reader_t queue_read_max_nodes;
column_reader_t queue_read_cpus_per_task;
column_reader_t queue_read_sharing;
column_reader_t queue_read_tres;
column_reader_t queue_read_layout;
column_reader_t queue_read_flag;
column_reader_t queue_read_wish;
column_reader_t queue_read_gres;
column_reader_t queue_read_per_gpu;
column_reader_t queue_read_command;
column_reader_t queue_read_output;
column_reader_t queue_read_error_output;
column_reader_t queue_read_exit_status;
column_reader_t queue_read_requeue;
column_reader_t queue_read_cluster;

// Sort keys.
column_reader_t queue_rank_job_id;
column_reader_t queue_rank_task;
column_reader_t queue_rank_host; // of a member that is a host list
column_reader_t queue_rank_priority;
column_reader_t queue_rank_start_time;
