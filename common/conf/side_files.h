// cgroup.conf, gres.conf and plugstack.conf. Jitney takes nothing from them, and says what is lost by that.
#pragma once

#include "common/conf/source.h"

// Reads those that lie beside `conf_path`, through `source`, whose `take_line` and `context` it changes.
// `plugstack_path` is the value of PlugStackConfig, or NULL.
void side_files_read(source_t *source, const char *conf_path, const char *plugstack_path);
