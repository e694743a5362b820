// The view in Prometheus's text format, version 0.0.4.
#pragma once

#include "cli/web/model/view.h"

// While the cluster is lost, gauges of it are left out rather than stale.
char *metrics_format(const view_t *view, int64_t now_ms);
