#pragma once

#include "common/command/options.h"

extern const command_line_t sprio_command_line;
