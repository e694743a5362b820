// Points in time, as the user's SLURM_TIME_FORMAT wants them.
#pragma once

#include <stdint.h>

// A copy of `absent` (N/A, Unknown, None) if `time_ms` is 0.
char *show_time(int64_t time_ms, const char *absent);
