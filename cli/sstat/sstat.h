// sstat: what running steps have used so far.
#pragma once

#include "common/command/options.h"

extern const command_line_t sstat_command_line;
