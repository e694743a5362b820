// All that is served. docs/dashboard.md describes it.
#pragma once

#include "cli/web/http/request.h"

// The path, the handler, and the parameters that it takes. A path that ends in / takes an operand. The first that
// matches counts.
#define ROUTES(R)                                                  \
    R("/metrics", serve_metrics, "")                               \
    R("/events", serve_events, "topic since")                      \
    R("/api/summary", serve_summary, "after")                      \
    R("/api/history", serve_history, "seconds")                    \
    R("/api/jobs", serve_jobs, "q stage order after offset limit") \
    R("/api/jobs/", serve_job, "utc_offset")                       \
    R("/api/plan", serve_plan, "q offset limit")                   \
    R("/api/nodes", serve_nodes, "partition show offset limit")    \
    R("/api/nodes/", serve_node, "")                               \
    R("/api/tiles", serve_tiles, "q partition show offset limit")  \
    R("/api/partitions", serve_partitions, "offset limit")         \
    R("/", serve_file, NULL /* any, as links may carry some */)

#define DECLARE_ROUTE(path, handler, parameters) route_handler_t handler;
ROUTES(DECLARE_ROUTE)
