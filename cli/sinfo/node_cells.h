// How sinfo's columns read the nodes of a node_group_t.
#pragma once

#include "cli/table/column.h"

// These show the member of node_row_t that the column's offset points to.
column_reader_t group_read_text;  // or the column's `otherwise`
column_reader_t group_read_texts; // likewise, with commas
column_reader_t group_read_least; // 16, or 16+ if some nodes have more
column_reader_t group_read_free_memory;
column_reader_t group_read_load;
column_reader_t group_read_gres_used;

column_reader_t group_read_node_list;
column_reader_t group_read_node_count;
column_reader_t group_read_busy_and_idle_nodes;
column_reader_t group_read_nodes_by_use;
column_reader_t group_read_cpus_by_use;
column_reader_t group_read_topology;
column_reader_t group_read_state;
column_reader_t group_read_compact_state;
column_reader_t group_read_complete_state;
column_reader_t group_read_reason_time;
column_reader_t group_read_reason_user;
column_reader_t group_read_reason_user_and_uid;

// Sort keys.
column_reader_t group_rank_first_host;
column_reader_t group_rank_state;
