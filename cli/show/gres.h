// Generic resources, as Slurm shows them.
#pragma once

#include "common/protocol/job.h"
#include "common/protocol/node.h"

// 0-3,6 for an ascending growing array.
char *show_indices(const int64_t *indices);

// These three return NULL if there is nothing to show.
// A request's list: gres:gpu:2,gres:nvme:10
char *show_gres_asked(const char *list);
// --cpus-per-gpu or --mem-per-gpu: gres:gpu:2
char *show_per_gpu(int64_t count);
// What a node's jobs hold: gpu:a100:0(IDX:N/A),gpu:t4:1(IDX:2),nvme:10
char *show_gres_used(const node_row_t *row);

// What a job has on one node: gpu:t4:1(IDX:2),nvme(CNT:10); and on all: gpu:t4:2,nvme:20. Likewise NULL.
char *show_gres_of_share(const share_t *share);
char *show_gres_of_job(const job_t *job);
