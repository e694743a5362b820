// The words in which commands show a job.
#pragma once

#include "common/protocol/job.h"

// Whether the record stands for several tasks of an array.
bool show_is_task_range(const array_part_t *array);
int64_t show_first_task(const array_part_t *array);

// 1-5,9%2: the tasks and the throttle. A long list ends in "..." at SLURM_BITSTR_LEN bytes: 64 if that is unset, no
// limit if it is 0.
char *show_task_range(const array_part_t *array);
// That, or 3 for one task.
char *show_array_tasks(const array_part_t *array);

// 7_3
char *show_task_id(int64_t array_id, int64_t task);
// 7_[1-5%2]
char *show_range_id(const array_part_t *array);
// One of those, or 7 for a plain job.
char *show_job_id(int64_t id, const array_part_t *array);

// The script's path and its arguments; NULL if the script came from --wrap or standard input.
char *show_job_command(const job_request_t *request);

// OverSubscribe: NO for a job that has its nodes to itself, YES for one that offers to share its CPUs, else OK.
const char *show_job_sharing(const job_row_t *row);

// cpu=8,mem=4G,node=2,billing=8
char *show_job_tres(const job_row_t *row);

// A count that a request may leave at 0.
char *show_wish(int64_t count, const char *otherwise);
