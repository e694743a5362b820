#pragma once

#include <stdbool.h>

// USR1, SIGUSR1, usr1 or 10.
bool signal_parse(const char *text, int *signal);
