// scontrol's options. Their target is a session_t.
#pragma once

#include "common/command/options.h"

extern const command_line_t scontrol_command_line;
