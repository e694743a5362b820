// The files beside slurm.conf: cgroup.conf, gres.conf and plugstack.conf.
#pragma once

#include "common/conf/conf.h"
#include "common/conf/source.h"

// Reads those that are there into `conf`, which has its path and nodes. `plugstack_path` may be NULL.
void side_files_read(source_t *source, const char *plugstack_path, conf_t *conf);
