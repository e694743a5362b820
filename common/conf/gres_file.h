// gres.conf, which says what device files stand behind the nodes' resources.
#pragma once

#include "common/conf/conf.h"
#include "common/conf/syntax.h"

// Takes all of its lines, as a growing array, once the nodes are read.
void gres_file_read(pair_t *const *lines, conf_t *conf, findings_t *findings);
