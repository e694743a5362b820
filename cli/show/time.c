#include "cli/show/time.h"

#include "common/base/text.h"
#include "common/host/clock.h"
#include "common/notation/timestamp.h"

char *show_time(int64_t time_ms, const char *absent) {
    return time_ms ? timestamp_format(time_ms, getenv("SLURM_TIME_FORMAT"), clock_wall_ms()) : text_copy(absent);
}
