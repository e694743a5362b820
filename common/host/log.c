#include "common/host/log.h"

#include <stdio.h>
#include <time.h>

#include "common/host/clock.h"

void log_line(const char *level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = text_format_list(format, arguments);
    va_end(arguments);
    AUTO_FREE char *printable = text_printable(message);

    int64_t now_ms = clock_wall_ms();
    time_t seconds = now_ms / 1000;
    struct tm local;
    char stamp[sizeof "2000-01-01T00:00:00"];
    strftime(stamp, sizeof stamp, "%FT%T", localtime_r(&seconds, &local));
    fprintf(stderr, "%s.%03d %s: %s\n", stamp, (int)(now_ms % 1000), level, printable);
}
