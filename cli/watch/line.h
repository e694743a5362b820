// An event as one line of text, without the newline.
// Of a kind of record that this version does not know, only the header is shown.
#pragma once

#include "common/protocol/event.h"

// 2030-01-31T08:00:00     12 job.started        7 RUNNING name=model user=ada partition=main nodes=n[1-2]
char *event_line_readable(const event_t *event, const event_body_t *body);

// {"topic": "job.started", "seq": 12, "stream": ..., "time_ms": ..., "job": {...}}
char *event_line_json(const event_t *event, const event_body_t *body);
