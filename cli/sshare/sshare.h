#pragma once

#include "common/command/options.h"

extern const command_line_t sshare_command_line;
