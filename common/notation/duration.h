// Lengths of time, as Slurm's users write and read them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { UNLIMITED = -1 };

// MINUTES, MINUTES:SECONDS, HOURS:MINUTES:SECONDS, DAYS-HOURS[:MINUTES[:SECONDS]], or UNLIMITED, INFINITE or -1 in any
// letter case. Fails past MAX_TIME_LIMIT_MINUTES.
bool duration_parse_seconds(const char *text, int64_t *seconds);
// The same, rounded up.
bool duration_parse_minutes(const char *text, int64_t *minutes);

// As squeue: 5:00, 1:30:00, 2-00:00:00, UNLIMITED.
char *duration_format_short(int64_t seconds);
// As scontrol: 00:05:00, 01:30:00, 2-00:00:00, UNLIMITED.
char *duration_format_full(int64_t seconds);

// Keeps UNLIMITED.
int64_t duration_minutes_to_seconds(int64_t minutes);
