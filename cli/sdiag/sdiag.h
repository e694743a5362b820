#pragma once

#include "common/command/options.h"

extern const command_line_t sdiag_command_line;
