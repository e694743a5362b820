// How sinfo's columns read the partition of a node_group_t.
#pragma once

#include "cli/table/column.h"

// The member of partition_t that the column's offset points to; or, if that is 0, the column's `otherwise`, if any.
column_reader_t group_read_partition_number;

column_reader_t group_read_partition_name;
column_reader_t group_read_starred_partition_name;
column_reader_t group_read_partition_position;
column_reader_t group_read_availability;
column_reader_t group_read_time_limit;
column_reader_t group_read_preempt_mode;
column_reader_t group_read_default_time;
column_reader_t group_read_job_size;
column_reader_t group_read_root_only;
column_reader_t group_read_sharing;
column_reader_t group_read_allowed_groups;
