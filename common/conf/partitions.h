// PartitionName lines.
#pragma once

#include "common/conf/conf.h"
#include "common/conf/syntax.h"

// Takes all of them, as a growing array. `conf` has its settings, nodes and node sets already.
void partitions_read(pair_t *const *lines, conf_t *conf, findings_t *findings);
