// Points in time, as Slurm's users write and read them, in the local time zone.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Everything that --begin takes: now+90, now+2days, 16:00, 4:30PM, tomorrow, teatime, 2030-01-31T08:00, 01/31/30, ...
bool timestamp_parse(const char *text, int64_t now_ms, int64_t *time_ms);
// The same for a search of the past: 16:00 is today's, and 12/31 is in the last December.
bool timestamp_parse_past(const char *text, int64_t now_ms, int64_t *time_ms);

// 2030-01-31T08:00:00, or as `format` says, which is a value of SLURM_TIME_FORMAT or NULL.
char *timestamp_format(int64_t time_ms, const char *format, int64_t now_ms);
