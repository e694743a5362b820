// A daemon's log: a line on standard error for each call, with the time. Control characters are escaped.
#pragma once

#include "common/base/text.h"

#define log_info(...) log_line("info", __VA_ARGS__)
#define log_warning(...) log_line("warning", __VA_ARGS__)
#define log_error(...) log_line("error", __VA_ARGS__)

void log_line(const char *level, const char *format, ...) PRINTF_LIKE(2);
